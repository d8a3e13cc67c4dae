"""Finds the programs and the icon that were installed together with this one."""

import sys
from importlib import metadata
from pathlib import Path
from typing import Literal

from localguard.core.errors import LocalGuardError
from localguard.core.messages import Message
from localguard.core.resources import extension_folder

# Set by PyInstaller.
IS_BUNDLE: bool = getattr(sys, "frozen", False)


def program(name: Literal["localguard-desktop", "localguard-host"]) -> Path:
    filename = f"{name}.exe" if sys.platform == "win32" else name
    if IS_BUNDLE:
        return Path(sys.executable).with_name(filename)
    for distribution in metadata.distributions(name="localguard"):
        for file in distribution.files or ():
            if file.name == filename:
                return Path(file.locate()).resolve()
    raise LocalGuardError(Message("The program {name} is missing. Install LocalGuard again.", name=name))


def icon_file() -> Path:
    return extension_folder() / "icons" / "128.png"
