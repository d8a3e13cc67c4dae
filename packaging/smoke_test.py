"""Checks an installed bundle on any system: `python packaging/smoke_test.py FOLDER_OF_THE_PROGRAMS`.

It registers that copy with the browsers and unregisters it again, so it is meant for a machine that builds.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TIMEOUT_SECONDS = 120


def run(program: Path, *arguments: str, given: bytes = b"") -> bytes:
    return subprocess.check_output([str(program), *arguments], input=given, timeout=TIMEOUT_SECONDS)


def ask_host(folder: Path, port: int) -> Any:
    message = json.dumps({"action": "start", "port": port}).encode()
    framed = len(message).to_bytes(4, sys.byteorder) + message
    return json.loads(run(folder / "localguard-host", given=framed)[4:])


def expect(what: str, holds: bool, found: object) -> None:
    if not holds:
        sys.exit(f"Failed: {what}. Found {found!a}")
    print(f"Passed: {what}")


def check(folder: Path, cuda: str) -> None:
    localguard = folder / "localguard"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    report = run(localguard, "doctor", "--port", str(port))
    expect("all four models load", report.count(b": loads") == 4, report)
    expect("ONNX Runtime is the build that was asked for", (b"CPU build" in report) != bool(cuda), report)
    if sys.platform == "win32":
        # The builder has it anyway, so loading the models proves nothing.
        runtime = [file.name.lower() for file in folder.glob("_internal/*140*.dll")]
        expect("it brings the Visual C++ runtime", {"msvcp140.dll", "msvcp140_1.dll"} <= {*runtime}, runtime)
    run(localguard, "rules", "add", "regex", "^zz+$")
    verdicts = run(localguard, "check", "-", "--json", given="泪目\n前面的是不是腦殘\nzzz\n".encode())
    hidden = [json.loads(line)["hide"] for line in verdicts.splitlines()]
    expect("an insult and a regex's match are hidden", hidden == [False, True, True], verdicts)

    try:
        answer = ask_host(folder, port)
        expect("the native host starts the daemon", answer == {"started": True}, answer)
    finally:
        report = run(localguard, "quit", "--port", str(port))
    expect("the daemon outlives the host, and quits", b"has quit" in report, report)
    answer = ask_host(folder, port)
    expect("it stays off", answer.get("reason") == "quit", answer)

    report = run(localguard, "autostart", "on")
    expect("it starts at login", b"is on" in report, report)
    run(localguard, "unregister")
    report = run(localguard, "autostart")
    expect("unregistering undoes that", b"is off" in report, report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cuda", default="", help="as it was given to build.py")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(" 数据", ignore_cleanup_errors=True) as data:
        os.environ.update(LOCALGUARD_HOME=data, LANGUAGE="en")
        check(options.folder.resolve(), options.cuda)
