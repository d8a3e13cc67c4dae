"""The few words that LocalGuard says outside the browser, in the system's language."""

import locale
import os
import sys

from localguard.server.page import phrases_for


def system_phrases() -> dict[str, str]:
    return phrases_for(_system_language())[1]["desktop"]


def _system_language() -> str:
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        from Foundation import NSLocale

        return str(NSLocale.preferredLanguages()[0])
    else:
        return next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
