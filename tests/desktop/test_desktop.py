"""The native host, the single instance, and quitting."""

import io
import json
import os
import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.resources import MODELS
from localguard.desktop import host, launch, quitting
from localguard.system import state
from tests.cli.test_large_files import run_apart
from tests.support.daemon import Daemon, free_port, wait_for
from tests.support.desktop import command, framed, linux_only

pytestmark = linux_only


def test_the_host_starts_one_daemon_and_a_quit_holds_until_the_viewer_insists(session):
    assert session.ask_host() == session.ask_host() == {"started": True}
    (daemon,) = session.processes()
    assert os.getsid(daemon.pid) == daemon.pid
    assert session.shown() == []
    assert state.log_file().stat().st_mode & 0o077 == 0
    assert f"running on port {session.port}" in session.ask_host(port=free_port())["message"]

    # A second launch by hand shows the first one's page.
    session.run(program="localguard-desktop")
    assert session.shown()[0].startswith(f"http://127.0.0.1:{session.port}/#link=")
    assert session.processes() == [daemon]

    assert "has quit" in command("quit")
    assert session.ask_host()["reason"] == "quit"
    assert session.ask_host(insist=True) == {"started": True}
    assert not state.quit_on_purpose()


def test_two_launches_at_once_give_one_daemon_that_a_newer_version_ends(session, monkeypatch):
    both = [session.start("localguard-desktop", "--port", session.port) for _ in range(2)]
    wait_for(lambda: 0 in [process.poll() for process in both], "one of them to give way")
    assert session.page()

    started = []
    monkeypatch.setattr(launch, "__version__", "99.0.0")
    monkeypatch.setattr(launch, "_run", lambda *_: started.append(session.page()))
    command("desktop")
    assert started == [None]
    assert [process.wait() for process in both] == [0, 0]


def test_the_host_keeps_the_device_and_models_until_a_launch_by_hand_changes_them(session, tmp_path):
    (own := tmp_path / "我的 models").mkdir()
    (own / "spam").symlink_to(MODELS / "spam")
    token = command("token").strip()

    def launch_by_hand(*options):
        daemon = session.start("localguard-desktop", "--port", session.port, *options)
        wait_for(session.page, "the daemon")
        command("quit")
        daemon.wait()

    def launch_by_host():
        assert session.ask_host(insist=True) == {"started": True}
        status = json.loads(session.page("/v1/status", token))
        command("quit")
        return status["device"]["reason"] == "chosen", status["categories_off"]

    launch_by_hand("--device", "cpu", "--models", own)
    assert launch_by_host() == (True, ["acrostic"])
    launch_by_hand()
    assert launch_by_host() == (False, [])


def test_on_a_full_disk_quit_ends_the_daemon_on_its_port_and_no_other(session):
    with Daemon(session.data, session.port) as daemon, Daemon(session.data, free_port()) as other:
        full_disk = "resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
        result = run_apart(full_disk, "quit", "--port", daemon.port)
        assert "has quit" in result.stdout, result.stderr
        assert (session.page(), state.quit_on_purpose()) == (None, True)
        assert other.call("GET", "/v1/health")["ready"]


def test_quit_ends_an_older_daemon_that_cannot_read_the_migrated_database(session, monkeypatch):
    monkeypatch.setattr(quitting, "_post_quit", lambda port, token: 503)
    with Daemon(session.data, session.port):
        assert "has quit" in command("quit", "--port", str(session.port))
        assert session.page() is None


def test_a_taken_port_is_named_to_the_extension_and_to_the_viewer(session):
    with socket.socket() as other:
        other.bind(("127.0.0.1", session.port))
        refusal = session.ask_host()
        assert refusal["reason"] == "failed"
        assert refusal["message"].startswith(f"Port {session.port} is in use by another program")

        session.environment["LANG"] = "zh_CN.UTF-8"
        session.run("--port", session.port, program="localguard-desktop", status=2)
    note = Path(wait_for(session.shown, "the note")[0]).read_text()
    assert "启动失败" in note
    assert "in use" in note


@pytest.mark.parametrize(
    "message",
    [
        b"",
        b"\xff\xff\xff\xff",
        framed(b"[]"),
        framed(b'{"action": "stop", "port": 1}'),
        *(framed(b'{"action": "start", "port": %s}' % port) for port in (b"0", b"65536", b"true", b'"1 -x"')),
    ],
)
def test_the_host_refuses_what_it_does_not_understand(message):
    reply = host.answer(io.BytesIO(message))
    assert (reply["started"], reply["reason"]) == (False, "failed")
    assert "message" in reply["message"]


@given(st.binary(max_size=40))
def test_the_host_answers_any_bytes(message):
    assert host.answer(io.BytesIO(framed(message)))["reason"] == "failed"


def test_the_routes_switch_autostart_and_end_a_plain_daemon(session):
    with Daemon(session.data, session.port) as daemon:
        assert daemon.call("GET", "/v1/autostart") == {"enabled": False}
        assert daemon.call("PATCH", "/v1/autostart", {"enabled": True}) == {"enabled": True}
        assert session.autostart.exists()
        assert state.last_port() == session.port

        process = daemon.process
        assert daemon.call("POST", "/v1/quit") == {"quitting": True}
        assert process.wait(60) == 0
        assert state.quit_on_purpose()
        daemon.start()
        assert not state.quit_on_purpose()
