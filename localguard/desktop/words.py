"""The few words that LocalGuard says outside the browser, in the system's language."""

from localguard.server.page import phrases_for
from localguard.system.language import system_language


def system_phrases() -> dict[str, str]:
    return phrases_for(system_language())[1]["desktop"]
