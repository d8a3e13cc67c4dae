"""The language that the user has chosen for this computer."""

import locale
import os
import sys
from contextlib import suppress


def system_language() -> str:
    """Such as zh_CN.UTF-8 or zh-Hans-CN; empty if it is not known."""
    if chosen := os.environ.get("LANGUAGE") or os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES"):
        return chosen
    # Terminals on these two set LANG by themselves, often to English.
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        with suppress(ImportError, IndexError):
            from Foundation import NSLocale

            return str(NSLocale.preferredLanguages()[0])
    return os.environ.get("LANG", "")
