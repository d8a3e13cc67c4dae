"""What other users can read, and what the commands that only read leave behind."""

import os
import sys

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from localguard.system.state import log_file
from tests.storage.test_stored_formats import STORED, stored_database
from tests.support.daemon import free_port

with_modes = pytest.mark.skipif(sys.platform == "win32", reason="It has access lists instead")


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), input="前方高能\n")
    assert result.exit_code == 0, result.output


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


@with_modes
def test_all_that_is_written_is_private_whatever_the_umask(home, tmp_path):
    (older := tmp_path / "older.json").touch(0o644)
    umask = os.umask(0)
    try:
        for version in (2, 3):
            run("restore", STORED / f"backup-{version}.json")
        run("backup", tmp_path / "new.json")
        run("backup", older)
        log_file()
    finally:
        os.umask(umask)
    assert open_to_others(older, tmp_path / "new.json", home, *home.rglob("*")) == []


@with_modes
def test_what_an_earlier_version_left_open_is_closed(home):
    stored_database(home, 4)
    (home / "desktop").mkdir()
    for name in ("before-restore.json", "damaged-1.sqlite3", "lock", "desktop/localguard.previous.log"):
        (home / name).touch()
    for path in (home, *home.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    Store(home).settings()
    log_file()
    assert open_to_others(home, *home.rglob("*")) == []


@with_modes
def test_a_folder_that_is_everybodys_stays_so(home):
    home.mkdir()
    home.chmod(0o1777)
    run("token")
    assert open_to_others(home, *home.iterdir()) == [home.name]


def test_the_tokens_that_version_4_gave_to_any_user_work_for_the_own_user_only(home):
    stored_database(home, 4, "UPDATE tokens SET name = 'chrome-extension://abc'")
    assert Tokens(Store(home)).grant("paired").own_user_only


@pytest.mark.parametrize("state", ["new", "released", "damaged"])
def test_commands_that_only_read_write_nothing(home, state):
    if state != "new":
        stored_database(home, 4)
    if state == "damaged":
        Store(home).settings()
        Store(home).path.write_bytes(b"garbage")

    def everything():
        paths = [home, *home.rglob("*")] if home.exists() else []
        return {path: (path.stat().st_mtime_ns, path.stat().st_mode) for path in paths}

    before = everything()
    for command in (["rules", "list"], ["rules", "export"], ["backup"], ["check", "-"]):
        run(*command)
    if state == "damaged":
        run("doctor", "--port", free_port())
    assert everything() == before
