"""What one launch leaves for the next. Uninstalling removes it, so it lies apart from the viewer's data."""

from contextlib import suppress
from pathlib import Path

from localguard.core.addresses import DEFAULT_PORT
from localguard.storage.files import make_private_folder, write_atomically
from localguard.system.folders import data_folder


def state_folder() -> Path:
    return data_folder().absolute() / "desktop"


def state_file(name: str) -> Path:
    """Makes its folder."""
    make_private_folder(data_folder())
    make_private_folder(state_folder(), "*.log", "*.txt")
    return state_folder() / name


def log_file() -> Path:
    return state_file("localguard.log")


def last_port() -> int:
    try:
        port = int((state_folder() / "port").read_bytes())
    except (OSError, ValueError):
        return DEFAULT_PORT
    return port if 0 < port < 2**16 else DEFAULT_PORT


def remember_port(port: int) -> None:
    if port != last_port():
        write_atomically(state_file("port"), b"%d" % port)


def quit_on_purpose() -> bool:
    return (state_folder() / "quit").exists()


def note_quit() -> None:
    # A full disk must not keep the viewer from quitting.
    with suppress(OSError):
        state_file("quit").touch()


def forget_quit() -> None:
    with suppress(OSError):
        (state_folder() / "quit").unlink()
