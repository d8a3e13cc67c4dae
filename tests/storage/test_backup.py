import json

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.core.settings import SettingsChange
from localguard.rules.backup_file import read_backup
from localguard.storage.backup import restore_backup
from localguard.storage.store import Store


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def restore(home, name):
    backup = {"localguard_backup": 3, "settings": {}, "names": [{"name": name}], "rules": []}
    return restore_backup(Store(home), read_backup(json.dumps(backup).encode()))


def kept_names(home):
    copies = (json.loads(path.read_bytes())["names"] for path in home.glob("before-restore*.json"))
    return sorted(names[0]["name"] if names else "" for names in copies)


def test_each_state_that_a_restore_replaced_is_kept_once(home):
    for name in "abcbcbcc":
        restore(home, name)
    assert kept_names(home) == ["", "a", "b", "c"]
    assert json.loads(restore(home, "d").read_bytes())["names"][0]["name"] == "c"


def test_the_latest_twenty_are_kept(home):
    for number in range(23):
        restore(home, f"n{number:02}")
    assert kept_names(home) == [f"n{number:02}" for number in range(2, 22)]


@pytest.fixture
def good(home, tmp_path):
    """A backup, made before both databases were damaged."""
    restore(home, "星野")
    assert run("backup", tmp_path / "good.json").exit_code == 0
    for path in home.glob("*.sqlite3"):
        path.write_bytes(b"garbage")
    return tmp_path / "good.json"


@pytest.mark.parametrize("since", ["nothing", "a start", "a change", "a deletion"])
def test_after_a_total_loss_no_backup_replaces_a_good_one(home, good, since):
    content = good.read_bytes()
    if since == "a start":
        Store(home).note_judge("models")
    elif since == "a change":
        Store(home).change_settings(SettingsChange(enabled=False))
    elif since == "a deletion":
        for path in home.glob("*.sqlite3"):
            path.unlink()
    assert (run("backup", good).exit_code, good.read_bytes()) == (2, content)
    has_nothing = since in ("nothing", "a start")
    assert run("backup").exit_code == run("backup", good.with_name("new.json")).exit_code == 2 * has_nothing

    assert run("restore", good).exit_code == 0
    good.write_text("an older backup")
    assert (run("backup", good).exit_code, good.read_bytes()) == (0, content)


def test_removing_the_damaged_files_accepts_the_loss(home, good):
    Store(home).settings()
    for path in Store(home).set_aside():
        path.unlink()
    assert run("backup", good).exit_code == 0
    assert json.loads(good.read_bytes())["names"] == []


def test_with_one_database_damaged_the_backup_comes_from_the_other(home):
    restore(home, "星野")
    Store(home).path.write_bytes(b"garbage")
    assert json.loads(run("backup").stdout)["names"][0]["name"] == "星野"
