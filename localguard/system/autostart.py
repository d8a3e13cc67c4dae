"""Starts LocalGuard at login, by each system's own means."""

import plistlib
import re
import sys
from pathlib import Path

import platformdirs

from localguard.system import entries
from localguard.system.desktop_entry import ENTRY_NAME, desktop_entry
from localguard.system.programs import icon_file, program

_OPTION = "--background"
# How a Linux desktop's own settings switch an entry off.
_SWITCHED_OFF = re.compile(r"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)", re.MULTILINE)

if sys.platform == "win32":

    def _entry() -> entries.RegistryEntry:
        return entries.RegistryEntry(r"Software\Microsoft\Windows\CurrentVersion\Run", "LocalGuard")

    def _text() -> str:
        return f'"{program("localguard-desktop")}" {_OPTION}'

elif sys.platform == "darwin":
    _LABEL = "io.github.localguard"

    def _entry() -> entries.FileEntry:
        return entries.FileEntry(Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist")

    def _text() -> str:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": [str(program("localguard-desktop")), _OPTION],
            "RunAtLoad": True,
            # launchd throttles any other kind, and the player waits for this one.
            "ProcessType": "Interactive",
        }
        return plistlib.dumps(agent).decode()

else:

    def _entry() -> entries.FileEntry:
        return entries.FileEntry(platformdirs.user_config_path() / "autostart" / ENTRY_NAME)

    def _text() -> str:
        return desktop_entry(program("localguard-desktop"), icon_file(), _OPTION)


def starts_at_login() -> bool:
    text = _entry().read()
    return text is not None and not _SWITCHED_OFF.search(text)


def start_at_login(enabled: bool) -> None:
    if enabled:
        _entry().write(_text())
    else:
        _entry().remove()


def withdraw_autostart() -> None:
    """Leaves the entry of another copy of LocalGuard alone."""
    if set(_text().splitlines()) <= set((_entry().read() or "").splitlines()):
        _entry().remove()
