"""Keeps the unpacked extension in one folder, since a browser drops an extension whose folder has gone."""

import logging
import shutil
from pathlib import Path

from localguard.core.resources import extension_folder
from localguard.storage.files import write_atomically
from localguard.system.programs import IS_BUNDLE
from localguard.system.state import state_file, state_folder


def unpacked_extension() -> Path:
    """The folder to load, up to date. A bundle's own moves with it, and vanishes during an upgrade."""
    if not IS_BUNDLE:
        return extension_folder()
    try:
        copy = state_file("extension")
        _mirror(extension_folder(), copy)
    except OSError as error:
        logging.getLogger(__name__).warning("Cannot copy the extension: %s", error)
        return extension_folder()
    return copy


def last_unpacked_extension() -> Path:
    """What `unpacked_extension` last gave. Writes nothing."""
    copy = state_folder() / "extension"
    return copy if IS_BUNDLE and copy.is_dir() else extension_folder()


def _mirror(source: Path, copy: Path) -> None:
    """File by file, because a browser may be reading the copy."""
    copy.mkdir(exist_ok=True)
    for old in copy.iterdir():
        if old.is_dir() and not (source / old.name).is_dir():
            shutil.rmtree(old)
        elif old.is_file() and not (source / old.name).is_file():
            old.unlink()
    for new in source.iterdir():
        target = copy / new.name
        if new.is_dir():
            _mirror(new, target)
        elif not target.exists() or target.read_bytes() != new.read_bytes():
            write_atomically(target, new.read_bytes())
