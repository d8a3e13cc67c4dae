"""A real daemon in a process of its own, with its own data folder and port."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import psutil

ROOT = Path(__file__).parents[2]
TIMEOUT_SECONDS = 60

T = TypeVar("T")


def wait_for(condition: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.05)
    return result


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Daemon:
    def __init__(self, home: Path, port: int, program: Path | None = None) -> None:
        """`program` is an installed `localguard` to run instead of the checkout's."""
        self.home, self.port = home, port
        self.url = f"http://127.0.0.1:{port}"
        self._environment = {**os.environ, "LOCALGUARD_HOME": str(home)}
        self._command = [str(program)] if program else [sys.executable, "-m", "localguard"]
        self._token = subprocess.check_output(
            [*self._command, "token"], cwd=ROOT, env=self._environment, text=True
        ).strip()
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self._process.pid)

    def __enter__(self) -> "Daemon":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._process = subprocess.Popen(
            [*self._command, "serve", "--port", str(self.port), "--no-browser"],
            cwd=ROOT,
            env=self._environment,
            stdout=subprocess.DEVNULL,
        )
        try:
            wait_for(self._is_ready, "the daemon to start")
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Connections are accepted, and answered only afterwards."""
        processes = [self.process, *self.process.children(recursive=True)]
        for process in processes:
            process.suspend()
        try:
            yield
        finally:
            for process in processes:
                process.resume()

    def call(self, method: str, path: str, body: dict[str, Any] | bytes | None = None) -> Any:
        is_json = isinstance(body, dict)
        request = urllib.request.Request(
            self.url + path,
            data=json.dumps(body).encode() if isinstance(body, dict) else body,
            method=method,
            headers={
                "Authorization": f"Bearer {self._token}",
                "Content-Type": "application/json" if is_json else "application/octet-stream",
            },
        )
        with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
            return json.load(response)

    def settings(self) -> dict[str, Any]:
        return self.call("GET", "/v1/settings")

    def _is_ready(self) -> bool:
        if self._process.poll() is not None:
            raise RuntimeError(f"The daemon exited with status {self._process.returncode}")
        try:
            return self.call("GET", "/v1/health")["ready"]
        except OSError:
            return False
