"""Start at login, registration, the native host and the single instance."""

import io
import json
import os
import re
import socket
from pathlib import Path, PurePosixPath

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from localguard.cli import main
from localguard.core.resources import MODELS
from localguard.desktop import host, launch
from localguard.system import state, unpacked
from localguard.system.desktop_entry import desktop_entry
from tests.cli.test_large_files import run_apart
from tests.support.browser.chromium import PINNED_ID
from tests.support.daemon import ROOT, Daemon, free_port, wait_for
from tests.support.desktop import HOST_FILE, Session, framed, linux_only

pytestmark = linux_only


@pytest.fixture
def session(tmp_path, monkeypatch):
    with Session(tmp_path / "观众 甲") as session:
        session.enter(monkeypatch)
        yield session


def command(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result.output


def test_autostart_goes_on_and_off_and_heeds_the_desktops_own_switch(session):
    assert "is off" in command("autostart")
    assert "is on" in command("autostart", "on")
    assert f'Exec="{session.programs}/localguard-desktop" --background\n' in session.autostart.read_text()

    session.autostart.write_text(session.autostart.read_text() + "Hidden=true\n")
    command("register")
    assert "is off" in command("autostart")
    assert "is off" in command("autostart", "off")
    assert not session.autostart.exists()


@given(st.text("a中 \"'`$\\%\n", min_size=1))
def test_a_desktop_entry_names_any_program_exactly(name):
    (line,) = re.findall("^Exec=(.*)", desktop_entry(PurePosixPath(name), PurePosixPath("icon"), "-x"), re.M)
    value = re.sub(r"\\(.)", lambda escape: {"n": "\n", "\\": "\\"}[escape[1]], line)
    quoted = re.fullmatch(r'"((?:[^"`$\\%]|\\["`$\\]|%%)*)" -x', value)
    assert re.sub(r"[\\%](.)", r"\1", quoted[1]) == name


def test_four_browsers_are_told_of_the_host_and_unregistering_leaves_only_the_data(session):
    for arguments in (["register"], ["autostart", "on"], ["token"], ["quit", "--port", str(session.port)]):
        command(*arguments)
    for browser in ("google-chrome", "microsoft-edge", "chromium"):
        manifest = json.loads(
            (session.home / ".config" / browser / "NativeMessagingHosts" / HOST_FILE).read_text()
        )
        assert f"chrome-extension://{PINNED_ID}/" in manifest["allowed_origins"]
        assert os.access(manifest["path"], os.X_OK)
    manifest = json.loads((session.home / ".mozilla/native-messaging-hosts" / HOST_FILE).read_text())
    assert manifest["allowed_extensions"][0] in (ROOT / "extension/manifest.firefox.json").read_text()

    command("unregister")
    assert session.leftovers() == []
    assert (session.data / "localguard.sqlite3").exists()


def test_unregistering_leaves_another_copys_entries_and_registering_takes_them_over(session):
    command("register")
    command("autostart", "on")
    files = [session.home / name for name in session.leftovers()]
    for file in files:
        file.write_text(file.read_text().replace(str(session.programs), "/moved"))
    command("unregister")
    assert all("/moved" in file.read_text() for file in files)
    command("register")
    assert not any("/moved" in file.read_text() for file in files)


def test_the_host_starts_one_daemon_and_a_quit_holds_until_the_viewer_insists(session):
    assert session.ask_host() == session.ask_host() == {"started": True}
    (daemon,) = session.processes()
    assert os.getsid(daemon.pid) == daemon.pid
    assert session.shown() == []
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


def test_a_taken_port_is_named_to_the_extension_and_to_the_viewer(session):
    with socket.socket() as other:
        other.bind(("127.0.0.1", session.port))
        refusal = session.ask_host()
        assert refusal["reason"] == "failed"
        assert refusal["message"].startswith(f"Port {session.port} is in use by another program")

        session.environment["LANG"] = "zh_CN.UTF-8"
        session.run("--port", session.port, program="localguard-desktop", status=2)
    note = Path(wait_for(session.shown, "the note")[0]).read_text()
    assert "没能启动" in note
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


def test_a_bundles_extension_is_mirrored_to_one_folder(tmp_path, monkeypatch):
    def install(version, files):
        for name, text in files.items():
            (tmp_path / version / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / version / name).write_text(text)
        monkeypatch.setattr(unpacked, "extension_folder", lambda: tmp_path / version)
        copy = unpacked.unpacked_extension()
        assert {str(it.relative_to(copy)): it.read_text() for it in copy.rglob("*") if it.is_file()} == files
        return copy

    monkeypatch.setattr(unpacked, "IS_BUNDLE", True)
    first = install("old", {"manifest.json": "1", "gone/a.js": "a", "b": "file", "c/d.js": "d"})
    assert install("new", {"manifest.json": "2", "b/e.js": "e", "c": "file"}) == first
