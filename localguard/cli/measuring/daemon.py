"""A daemon with default settings and an empty cache, which touches neither the viewer's data nor port."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from localguard.core.addresses import ADDRESS
from localguard.core.errors import LocalGuardError
from localguard.system.programs import IS_BUNDLE

_ANNOUNCEMENT = re.compile(rf"http://{re.escape(ADDRESS)}:(\d+)/".encode())


class Daemon(NamedTuple):
    process: psutil.Process
    port: int
    token: str

    def call(self, path: str, body: dict[str, Any] | bytes | None = None) -> Any:
        return json.loads(self.fetch(path, body))

    def fetch(self, path: str, body: dict[str, Any] | bytes | None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        with closing(HTTPConnection(ADDRESS, self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, content, headers)
            reply = connection.getresponse()
            answer = reply.read()
        if reply.status != 200:
            raise LocalGuardError(json.loads(answer)["message"])
        return answer

    @property
    def resident_bytes(self) -> int:
        # On Windows a virtual environment's Python is only a launcher.
        return max(each.memory_info().rss for each in (self.process, *self.process.children()))


@contextmanager
def fresh_daemon(options: Sequence[str], checkout: Path | None = None) -> Iterator[tuple[Daemon, float]]:
    """With the seconds from its launch to its first answer. A `checkout` holds another version to run."""
    program = [sys.executable] if IS_BUNDLE else [sys.executable, "-m", "localguard"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = {**os.environ, "LOCALGUARD_HOME": home}
        token = subprocess.check_output([*program, "token"], env=environment, cwd=checkout, text=True).strip()
        launched = time.perf_counter()
        with psutil.Popen(
            [*program, "serve", "--port", "0", "--no-browser", *options],
            env=environment,
            cwd=checkout,
            stdout=subprocess.PIPE,
        ) as process:
            try:
                if not (announced := _ANNOUNCEMENT.search(process.stdout.readline())):
                    raise LocalGuardError("The daemon did not start. `localguard doctor` may say why.")
                daemon = Daemon(process, int(announced[1]), token)
                daemon.call("/v1/health")
                yield daemon, time.perf_counter() - launched
            finally:
                if process.poll() is None:
                    process.kill()
