"""Sentences for people, which stay English in the API and are translated on their way to a terminal."""

from typing import Any, Self


class Message(str):
    """The English text, which remembers its template and values so that it can be said in another language.

    A value that is itself a message or an error is translated too. Any other is the user's, and stays.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> Self:
        message = super().__new__(cls, template.format(**values) if values else template)
        message.template, message.values = template, values
        return message


def reason(error: OSError) -> Message:
    """The system's own words, without its number."""
    return Message(error.strerror or str(error))
