"""Says the command line's sentences in Chinese where that is the system's language.

`zh.json` maps each English sentence, or template of a `Message`, to its Chinese: our own under
"sentences", the API's names under "terms", and the libraries' and the system's under theirs.
"""

import functools
import inspect
import json
import sys
from pathlib import Path

import click

from localguard.core.messages import Message, reason
from localguard.system.language import system_language

CATALOGUE = Path(__file__).with_name("zh.json")


@functools.cache
def catalogue() -> dict[str, str]:
    if not system_language().lower().startswith("zh"):
        return {}
    return {
        english: chinese
        for part in json.loads(CATALOGUE.read_bytes()).values()
        for english, chinese in part.items()
    }


def term(name: str) -> str:
    """A category or another of the API's names, as the extension calls it."""
    return _gettext(name)


def translated(text: str | Exception) -> str:
    """A bare string is not ours, and stays as it is."""
    if isinstance(text, OSError):
        cause = translated(reason(text))
        return (
            translated(Message("{name}: {cause}", name=text.filename, cause=cause))
            if text.filename
            else cause
        )
    if isinstance(text, Exception):
        said = text.args[0] if len(text.args) == 1 and isinstance(text.args[0], str) else str(text)
        return translated(said) if isinstance(said, Message) else _gettext(said)
    if not isinstance(text, Message):
        return text
    values = {
        name: translated(value) if isinstance(value, Message | Exception) else value
        for name, value in text.values.items()
    }
    return Message(_gettext(text.template), **values)[:]


def translate_click(command: click.Command) -> None:
    """The help of the command and those under it, and Click's own sentences."""
    if not catalogue():
        return
    # Click asks gettext's global domain, which would need compiled catalogues and ignores Windows' language.
    for name, module in list(sys.modules.items()):
        if name.startswith("click."):
            for attribute, replacement in (("_", _gettext), ("ngettext", _ngettext)):
                if hasattr(module, attribute):
                    setattr(module, attribute, replacement)
    _translate_help(command)


def _translate_help(command: click.Command) -> None:
    if command.help:
        command.help = _gettext(inspect.cleandoc(command.help))
        # Click ends a summary at a full stop and cuts it at a space, and Chinese has neither.
        command.short_help = command.help.partition("\n")[0].partition("。")[0]
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = _gettext(option.help)
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _translate_help(inner)


def _gettext(english: str) -> str:
    return catalogue().get(english, english)


def _ngettext(singular: str, plural: str, count: int) -> str:
    return _gettext(singular if count == 1 else plural)
