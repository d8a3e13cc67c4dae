import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from localguard.core.errors import BadInputError
from training.data.upstream import Upstream

CONTENT = "文本,标签\n".encode()
PINS = {
    "set": {
        "repository": "owner/repo",
        "commit": "abc1",
        "sha256": {"目录/a b.csv": hashlib.sha256(CONTENT).hexdigest()},
    }
}


def put(path, content=CONTENT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Upstream(
            tmp_path / "downloads", tmp_path / "mirror", f"http://127.0.0.1:{server.server_port}", PINS
        )
        server.shutdown()


def test_the_pinned_commit_is_downloaded_once(upstream, tmp_path):
    served = put(tmp_path / "served/owner/repo/abc1/目录/a b.csv")
    assert upstream.read("set", "目录/a b.csv") == "文本,标签\n"
    served.unlink()
    assert upstream.read("set", "目录/a b.csv") == "文本,标签\n"


@pytest.mark.parametrize("place", ["served/owner/repo/abc1", "mirror/owner/repo"])
def test_another_file_is_refused_and_not_kept(upstream, tmp_path, place):
    put(tmp_path / place / "目录/a b.csv", b"changed")
    with pytest.raises(BadInputError, match="SHA-256"):
        upstream.read("set", "目录/a b.csv")
    assert not upstream.downloads.exists()


def test_a_mirror_stands_in_for_a_failing_download(upstream, tmp_path):
    with pytest.raises(BadInputError, match="Could not download"):
        upstream.read("set", "目录/a b.csv")
    put(tmp_path / "mirror/owner/repo/目录/a b.csv")
    assert upstream.read("set", "目录/a b.csv") == "文本,标签\n"


def test_the_pins_are_the_manifests(data_dir, tmp_path):
    manifest = json.loads((data_dir / "upstream/manifest.json").read_bytes())
    assert Upstream(tmp_path).pins == {
        entry["name"]: {
            "repository": entry["repo"],
            "commit": entry["commit"],
            "sha256": {file["path"]: file["sha256"] for file in entry["files"]},
        }
        for entry in manifest
    }
