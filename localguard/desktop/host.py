"""The native messaging host: a browser runs it when the extension finds no daemon, and it starts one."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal

from pydantic import BaseModel, Field, StrictBool, ValidationError

from localguard.core.errors import LocalGuardError
from localguard.core.item import describe
from localguard.server.listening import running_version
from localguard.system.programs import program
from localguard.system.state import last_port, log_file, quit_on_purpose

_LONGEST_MESSAGE = 4096
# A virus scanner reads every file at the first launch.
_TIMEOUT_SECONDS = 60


class _Start(BaseModel):
    action: Literal["start"]
    port: int = Field(strict=True, ge=1, le=65535)
    insist: StrictBool = False


def main() -> None:
    reply = json.dumps(answer(sys.stdin.buffer)).encode()
    sys.stdout.buffer.write(len(reply).to_bytes(4, sys.byteorder) + reply)
    sys.stdout.buffer.flush()


def answer(browser: BinaryIO) -> dict[str, object]:
    try:
        wish = _read(browser)
        if not running_version(wish.port):
            if quit_on_purpose() and not wish.insist:
                return {"started": False, "reason": "quit", "message": "You quit LocalGuard."}
            _start(wish.port)
    except (LocalGuardError, OSError) as error:
        return {"started": False, "reason": "failed", "message": str(error)}
    return {"started": True}


def _read(browser: BinaryIO) -> _Start:
    length = int.from_bytes(browser.read(4), sys.byteorder)
    if length > _LONGEST_MESSAGE:
        raise LocalGuardError(f"A message may have {_LONGEST_MESSAGE} bytes at most.")
    try:
        return _Start.model_validate_json(browser.read(length))
    except ValidationError as error:
        raise LocalGuardError(f"The message is not understood: {describe(error)}") from None


def _start(port: int) -> None:
    daemon = _detached([str(program("localguard-desktop")), "--background", "--port", str(port)])
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not running_version(port):
        # It ends with 0 when another launch was first, which may still be on its way.
        if daemon.poll() == 0 and last_port() != port and running_version(last_port()):
            raise LocalGuardError(f"LocalGuard is running on port {last_port()}, not {port}.")
        if daemon.returncode:
            _, is_named, cause = log_file().read_text("utf-8", "replace").strip().rpartition("\nError: ")
            raise LocalGuardError(cause if is_named else f"LocalGuard has crashed. Its log is {log_file()}.")
        if time.monotonic() > deadline:
            raise LocalGuardError(f"LocalGuard does not answer. Its log is {log_file()}.")
        time.sleep(0.05)


def _detached(command: list[str]) -> subprocess.Popen[Any]:
    """The browser ends the host's process group or job, and waits for the host's pipes to close."""
    nowhere = subprocess.DEVNULL
    spawn = partial(subprocess.Popen, command, stdin=nowhere, stdout=nowhere, stderr=nowhere, cwd=Path.home())
    if sys.platform == "win32":
        # Refused in a job that lets nothing out. The daemon then lives as long as that job.
        with suppress(PermissionError):
            return spawn(creationflags=subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return spawn(start_new_session=True)
