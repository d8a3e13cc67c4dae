"""Start at login, the native host's registration, and the extension's folder."""

import json
import os
import re
from pathlib import PurePosixPath

from hypothesis import given
from hypothesis import strategies as st

from localguard.system import unpacked
from localguard.system.desktop_entry import desktop_entry
from localguard.system.registration import chromium_folders
from tests.support.browser.chromium import PINNED_ID
from tests.support.daemon import ROOT
from tests.support.desktop import HOST_FILE, command, linux_only

pytestmark = linux_only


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


def test_each_browser_is_told_of_the_host_and_unregistering_leaves_only_the_data(session):
    in_use = ["google-chrome-beta", "BraveSoftware/Brave-Origin", "opera"]
    for browser in in_use:
        (session.home / ".config" / browser).mkdir(parents=True)
        (session.home / ".config" / browser / "Local State").touch()
    before = session.leftovers()
    for arguments in (["register"], ["autostart", "on"], ["token"], ["quit", "--port", str(session.port)]):
        command(*arguments)
    usual = ["google-chrome", "microsoft-edge", "chromium", "vivaldi", "BraveSoftware/Brave-Browser"]
    for browser in usual + in_use:
        manifest = json.loads(
            (session.home / ".config" / browser / "NativeMessagingHosts" / HOST_FILE).read_text()
        )
        assert f"chrome-extension://{PINNED_ID}/" in manifest["allowed_origins"]
        assert os.access(manifest["path"], os.X_OK)
    manifest = json.loads((session.home / ".mozilla/native-messaging-hosts" / HOST_FILE).read_text())
    assert manifest["allowed_extensions"][0] in (ROOT / "extension/manifest.firefox.json").read_text()

    command("unregister")
    assert session.leftovers() == before
    assert (session.data / "localguard.sqlite3").exists()


def test_a_macs_browsers_are_found_too(session):
    support = session.home / "Library/Application Support"
    (support / "Google/Chrome Canary").mkdir(parents=True)
    (support / "Google/Chrome Canary/Local State").touch()
    assert {str(folder.relative_to(support)) for folder in chromium_folders("darwin")} == {
        *("Google/Chrome", "Google/Chrome Canary", "Microsoft Edge", "Chromium"),
        *("Vivaldi", "BraveSoftware/Brave-Browser"),
    }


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
