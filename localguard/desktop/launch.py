"""Runs the daemon as a desktop program: once for each user, with a log file and a tray icon."""

import logging
import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
from filelock import FileLock, Timeout

from localguard import __version__
from localguard.core.errors import LocalGuardError
from localguard.desktop.last_models import remember_models
from localguard.desktop.quitting import ask_to_quit
from localguard.desktop.tray import serve_with_tray
from localguard.desktop.words import system_phrases
from localguard.inference.device import Choice, Device
from localguard.pipeline import Pipeline
from localguard.server.app import create_app
from localguard.server.listening import running_version, serve_forever, stop_signal, take_port
from localguard.server.page import link_for_the_user
from localguard.storage.files import PRIVATE
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from localguard.system import state
from localguard.system.folders import data_folder
from localguard.system.programs import IS_BUNDLE
from localguard.system.registration import register
from localguard.system.unpacked import unpacked_extension

# For an instance that has stopped answering to let go of the lock.
_HANDOVER_SECONDS = 8


def launch(models: Path, device: Choice, port: int, *, by_hand: bool) -> None:
    try:
        _run_unless_running(models, device, port, by_hand)
    except (LocalGuardError, OSError) as error:
        if by_hand:
            # There is no window to print to, so the system's text viewer stands in.
            note = state.state_file("problem.txt")
            note.touch(PRIVATE)
            note.write_text(f"{system_phrases()['failed']}\n\n{error}\n", "utf-8-sig", "replace")
            click.launch(str(note))
        raise


def _run_unless_running(models: Path, device: Choice, port: int, by_hand: bool) -> None:
    # Where no installer ends the old version, the first launch of the new one does.
    if by_hand and running_version(state.last_port()) not in (None, __version__):
        ask_to_quit(state.last_port())
    if _running_port(port) is None:
        with suppress(Timeout), FileLock(state.state_file("lock"), timeout=_HANDOVER_SECONDS, mode=PRIVATE):
            _run(models, device, port, by_hand)
            return
    if by_hand:
        running = _running_port(port)
        if running is None:
            raise LocalGuardError(
                "Another LocalGuard is running, and does not answer. End it, or log in again."
            )
        _open_page(running)


def _running_port(wanted: int) -> int | None:
    return next(filter(running_version, {wanted, state.last_port()}), None)


def _run(models: Path, device: Choice, port: int, by_hand: bool) -> None:
    _restart_after_upgrades()
    _log_to_file()
    logging.warning("LocalGuard %s starts on port %s.", __version__, port)
    try:
        register()
    except (LocalGuardError, OSError) as error:
        logging.warning("Browsers may be unable to start LocalGuard: %s", error)
    unpacked_extension()

    def show_page() -> None:
        # Starting a browser can block until it exits.
        threading.Thread(target=_open_page, args=[port], daemon=True).start()

    def quit_daemon() -> None:
        state.note_quit()
        stop_signal(app).set()

    with take_port(port) as listener:
        state.remember_port(port)
        remember_models(models, device)
        state.forget_quit()
        pipeline = Pipeline(models, Device(device))
        pipeline.models.load_ahead()
        app = create_app(pipeline, Store(data_folder()), port, show_page)
        if by_hand:
            show_page()
        serve_with_tray(lambda: serve_forever(app, listener), show_page, quit_daemon)


def _open_page(port: int) -> None:
    webbrowser.open(link_for_the_user(Tokens(Store(data_folder())), port))


def _log_to_file() -> None:
    """The last run's log is kept too, since the extension restarts a daemon that has crashed."""
    path = state.log_file()
    logging.getLogger(__name__).warning("LocalGuard logs to %s.", path)
    with suppress(OSError):
        path.replace(path.with_suffix(".previous.log"))
    path.touch(PRIVATE)
    log = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    sys.stdout = sys.stderr = log
    # Native libraries write past Python.
    os.dup2(log.fileno(), 2)
    logging.basicConfig(format="%(asctime)s %(message)s", force=True)


def _restart_after_upgrades() -> None:
    """The .deb's script runs as root, so it asks: only this process has the viewer's session."""
    if IS_BUNDLE and sys.platform == "linux":
        again = [sys.executable, *sys.argv[1:], "--background"]
        signal.signal(signal.SIGUSR1, lambda *_: os.execv(again[0], again))
