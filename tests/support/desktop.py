"""A made-up viewer's desktop session on Linux, whose home folder is not the real one."""

import json
import os
import subprocess
import sys
import sysconfig
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from localguard.cli import main
from tests.support.daemon import TIMEOUT_SECONDS, free_port

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere it would change the real session")
HOST_FILE = "io.github.localguard.daemon.json"


class Session:
    def __init__(self, home: Path, programs: Path | None = None, user: str | None = None) -> None:
        self.home, self.port, self._user = home, free_port(), user
        self.programs = programs or Path(sysconfig.get_path("scripts"))
        self.data = home / ".local/share/LocalGuard"
        self.autostart = home / ".config/autostart/localguard.desktop"
        # The only program on PATH, so there is no Python. It notes what it is to show.
        opener = home / "bin/xdg-open"
        opener.parent.mkdir(parents=True)
        opener.write_text('#!/bin/sh\necho "$1$LD_LIBRARY_PATH" >> "$HOME/shown"\n')
        opener.chmod(0o755)
        self.environment = {"HOME": str(home), "PATH": str(opener.parent), "BROWSER": "xdg-open"}

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def enter(self, monkeypatch: pytest.MonkeyPatch) -> None:
        """Moves this process into it, and so whatever this process starts."""
        monkeypatch.setenv("HOME", str(self.home))
        for name in ("LOCALGUARD_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "DBUS_SESSION_BUS_ADDRESS"):
            monkeypatch.delenv(name, raising=False)

    def processes(self) -> list[psutil.Process]:
        """The LocalGuards of this session, which its home folder tells from all others."""
        return [
            process
            for process in psutil.process_iter(["cmdline", "environ"])
            if (process.info["environ"] or {}).get("HOME") == str(self.home)
            and any(Path(word).name.startswith("localguard") for word in (process.info["cmdline"] or [])[:2])
        ]

    def start(self, program: str, *arguments: object) -> subprocess.Popen[bytes]:
        command = [self.programs / program, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, cwd=self.home, user=self._user, **pipes)

    def run(self, *arguments: object, program: str = "localguard", status: int = 0) -> str:
        process = self.start(program, *arguments)
        output = process.communicate(timeout=TIMEOUT_SECONDS)[0].decode()
        assert process.returncode == status, output
        return output

    def ask_host(self, **fields: object) -> dict[str, object]:
        """As a browser does, which also waits for the host's pipes to close."""
        message = json.dumps({"action": "start", "port": self.port, **fields}).encode()
        host = self.start("localguard-host", "chrome-extension://any/")
        reply = host.communicate(framed(message), timeout=2 * TIMEOUT_SECONDS)[0]
        assert reply == framed(reply[4:])
        return json.loads(reply[4:])

    def page(self, path: str = "/", token: str = "") -> str | None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {token}")] if token else []
        with suppress(OSError), opener.open(f"http://127.0.0.1:{self.port}{path}", timeout=10) as reply:
            return reply.read().decode()
        return None

    def shown(self) -> list[str]:
        notes = self.home / "shown"
        return notes.read_text().splitlines() if notes.exists() else []

    def leftovers(self) -> list[str]:
        """All files but the viewer's data and this class's own."""
        files = (path for path in self.home.rglob("*") if path.is_file() and path.parent != self.data)
        return sorted({str(path.relative_to(self.home)) for path in files} - {"bin/xdg-open", "shown"})


def command(*arguments: str) -> str:
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result.output


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(4, sys.byteorder) + message


def built(pattern: str) -> Path:
    """One of the files that packaging/build.py wrote."""
    if not os.environ.get("LOCALGUARD_DIST"):
        pytest.skip("LOCALGUARD_DIST is not set")
    (file,) = Path(os.environ["LOCALGUARD_DIST"]).resolve().glob(pattern)
    return file
