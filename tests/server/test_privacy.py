"""A real daemon, watched from outside."""

import os
import subprocess
import sys
from contextlib import suppress
from urllib.error import HTTPError

import pytest
from click.testing import CliRunner

from localguard.cli import main
from tests.support.builders import record, segment
from tests.support.daemon import ROOT, Daemon, free_port

WATCHED = ("看过的弹幕", "看过的评论", "watched-video", "watched-uploader", "watched-sender")
MARKED, UNMARKED = "标记过的那一行", "后来撤销的那一行"


def test_only_marked_lines_reach_the_disk_or_the_log(home, tmp_path, monkeypatch, capfd):
    for variable in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(variable, str(tmp_path))
    # Daemon discards the standard output, which is part of the log.
    start = subprocess.Popen
    daemon = Daemon(home, free_port())
    monkeypatch.setattr(
        subprocess, "Popen", lambda *given, **named: start(*given, **named | {"stdout": sys.stderr})
    )
    danmaku, comment, stream, uploader, sender = WATCHED
    items = [
        {"text": comment, "kind": "comment", "sender": sender},
        {"text": "好" * 40 + danmaku},
        {"id": comment},
    ]
    context = {"stream": stream, "uploader": uploader, "viewer": sender}
    with daemon:
        # A rule from the command line acts in the running daemon.
        assert not daemon.call("POST", "/v1/check", {"items": items})["verdicts"][0]["hide"]
        CliRunner().invoke(main, ["rules", "add", "word", "评论"])
        assert daemon.call("POST", "/v1/check", {"items": items})["verdicts"][0]["hide"]

        drafts = [{"type": "like", "pattern": UNMARKED}, {"type": "like", "pattern": MARKED}]
        drafts.append({"type": "regex", "pattern": "^(好+)+$"})
        added = daemon.call("POST", "/v1/rules", {"rules": drafts})["added"]
        # Large enough that a server would spool it to a file.
        reply = segment(*[record(danmaku, sender=sender, extra=b"\x7a\x7f" + bytes(127))] * 8000)
        daemon.call("POST", f"/v1/segment?stream={stream}&uploader={uploader}", reply)
        daemon.call("POST", "/v1/check", {"items": items, "context": context})
        daemon.call("POST", "/v1/rules/preview", {"rules": drafts, "items": items})
        assert daemon.call("GET", f"/v1/lines?stream={stream}")["items"][0]["text"] == danmaku
        with suppress(HTTPError):
            daemon.call("POST", f"/v1/segment?stream={stream}", reply[:100])
        daemon.call("POST", "/v1/rules/remove", {"ids": [added[0]["id"]]})
        # Nothing can be left behind by a kill.
        assert daemon.process.children(recursive=True) == []

    log = "".join(capfd.readouterr())
    assert "is running" in log and "takes too long" in log
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()) + log.encode()
    assert [text for text in (*WATCHED, MARKED, UNMARKED) if text.encode() in written] == [MARKED]


@pytest.mark.parametrize("module", ["localguard.pipeline", "training.common.export"])
def test_onnx_runtime_starts_no_telemetry(tmp_path, module):
    """Left to itself, it makes a device id and a queue of reports in the user's folder, and sends them."""
    environment = os.environ | {
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
        "ORT_DISABLE_TELEMETRY": "",
    }
    program = f"import {module}, localguard.pipeline; localguard.pipeline.Pipeline()"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=environment, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
