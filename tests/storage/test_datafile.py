"""Kills, full disks and damage."""

import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from localguard.core.errors import StoreError
from localguard.core.rule import Rule
from localguard.core.settings import Override, ProtectedName, SettingsChange
from localguard.rules.saved import SavedRules
from localguard.storage import datafile
from localguard.storage.backup import make_backup
from localguard.storage.names import SavedNames
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.support.daemon import ROOT

PAGE = 4096


@pytest.fixture
def store(home):
    store = Store(home)
    SavedRules(store).add([Rule("word", f"剧透{number}") for number in range(200)])
    SavedNames(store).add(ProtectedName(name="星野", aliases=("小星",)))
    override = Override(scope="uploader", id=1, levels={"ad": 3})
    store.change_settings(SettingsChange(levels={"junk": 1}, overrides=[override]))
    Tokens(store).issue("client", "test")
    return store


def everything(store):
    return make_backup(store), Tokens(store).clients()


def patterns(home):
    return {rule.pattern for rule in SavedRules(Store(home)).rules()[0]}


DAMAGE = {
    "garbage": lambda data: random.Random(0).randbytes(len(data)),
    "empty": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "only a header": lambda data: data[:100],
    "a zeroed page": lambda data: data[:-PAGE] + bytes(PAGE),
    "a bad JSON cell": lambda data: data.replace(b'{"ad": 3}', b'{"ad"; 3}'),
    "a renamed column": lambda data: data.replace(b"aliases TEXT", b"aliasez TEXT"),
    "half a letter": lambda data: data.replace("小星".encode(), b"\xff" * 6),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("noticed_by", ["a new process", "a read", "a write"])
def test_a_damaged_file_is_set_aside_and_everything_comes_back(home, store, damage, noticed_by):
    book = SavedRules(store)
    saved, revision, in_force = everything(store), store.settings()[1], book.in_force()
    damaged = DAMAGE[damage](store.path.read_bytes())
    store.path.unlink()
    store.path.write_bytes(damaged)
    if noticed_by == "a new process":
        Store(home).settings()
    elif noticed_by == "a write":
        store.change_settings(SettingsChange())
    assert everything(store) == everything(Store(home)) == saved
    assert [path.read_bytes() for path in store.set_aside()] == [damaged]
    assert store.settings()[1] > revision and book.in_force() is not in_force


def test_no_changed_byte_of_the_header_changes_what_is_read(home, store):
    saved, sound = everything(store), store.path.read_bytes()
    # Bytes 60 to 63 are the schema's version, and a higher one is no damage.
    for index in [*range(60), *range(64, 100)]:
        store.path.write_bytes(sound[:index] + bytes([sound[index] ^ 0x55]) + sound[index + 1 :])
        Store(home).change_settings(SettingsChange())
        assert everything(Store(home)) == saved, index


def test_each_damaged_file_gets_a_new_name_and_keeps_its_journal(home, store):
    for content in (b"first", b"second"):
        store.path.write_bytes(content)
        Path(f"{store.path}-journal").write_bytes(content + b" journal")
        assert len(patterns(home)) == 200
    kept = {(path.read_bytes(), Path(f"{path}-journal").read_bytes()) for path in store.set_aside()}
    assert kept == {(b"first", b"first journal"), (b"second", b"second journal")}


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: path.write_bytes(b"garbage")])
def test_either_file_restores_the_other(home, store, mishap):
    saved = everything(store)
    for name in ("spare.sqlite3", "localguard.sqlite3", "spare.sqlite3"):
        mishap(home / name)
        assert everything(Store(home)) == saved


def test_with_both_files_damaged_it_keeps_both_and_starts_anew(home, store, caplog):
    revision = store.settings()[1]
    for name in ("localguard", "spare"):
        (home / f"{name}.sqlite3").write_text(name)
    SavedRules(store).add([Rule("word", "新的")])
    assert patterns(home) == {"新的"} and store.settings()[1] > revision
    assert {path.read_text() for path in store.set_aside()} == {"localguard", "spare"}
    assert "starts anew" in caplog.text


def test_many_recover_at_once_and_every_change_counts(home, store):
    store.path.write_bytes(b"garbage")
    words = {f"同时{number}" for number in range(6)}
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda word: SavedRules(Store(home)).add([Rule("word", word)]), words))
    assert len(patterns(home)) == 206 and len(store.set_aside()) == 1


@pytest.mark.parametrize(
    ("statement", "cause"), [("PRAGMA user_version = 99", "newer LocalGuard"), ("BEGIN EXCLUSIVE", "locked")]
)
def test_a_newer_or_locked_file_is_named_and_left_alone(home, store, monkeypatch, statement, cause):
    monkeypatch.setattr(datafile, "_WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(store.path)) as other:
        other.execute(statement)
        signature = store.path.stat()
        for use in (Store(home).settings, lambda: store.change_settings(SettingsChange(enabled=False))):
            with pytest.raises(StoreError, match=cause):
                use()
    assert store.path.stat().st_mtime_ns == signature.st_mtime_ns and store.set_aside() == []


def test_an_unreadable_file_is_named_and_left_alone(home, store):
    store.path.unlink()
    store.path.mkdir()
    with pytest.raises(StoreError, match=store.path.name):
        Store(home).settings()
    assert store.path.is_dir() and store.set_aside() == []


def test_a_file_that_another_program_holds_open_is_set_aside_later(home, store, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "The file is in use")

    store.path.write_bytes(b"garbage")
    with monkeypatch.context() as windows:
        windows.setattr(datafile, "_move", refuse)
        assert len(SavedRules(store).rules()[0]) == 200
        with pytest.raises(StoreError, match="in use"):
            store.change_settings(SettingsChange())
        assert store.path.read_bytes() == b"garbage"
    store.change_settings(SettingsChange())
    assert [path.read_bytes() for path in store.set_aside()] == [b"garbage"]


def test_a_command_says_what_it_set_aside_and_goes_on(store):
    store.path.write_bytes(b"garbage")
    command = [sys.executable, "-m", "localguard", "rules", "add", "word", "新的"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, check=True, encoding="utf-8")
    assert len(patterns(store.path.parent)) == 201
    (line,) = result.stderr.splitlines()
    assert str(store.set_aside()[0]) in line and "restored" in line


# Kills itself before the n-th call into SQLite or the file system, for one n after another.
KILLED_WRITERS = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from localguard.rules.saved import SavedRules
from localguard.core.rule import Rule
from localguard.storage.store import Store

STEPS = {"commit", "backup", "replace", "unlink"}
for fatal in itertools.count():
    home = shutil.copytree(sys.argv[1], Path(sys.argv[2], str(fatal)))
    if not os.fork():
        steps = itertools.count()

        def watch(frame, event, called):
            if event == "c_call" and called.__name__ in STEPS and next(steps) == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.setprofile(watch)
        # More than SQLite's cache holds, so that pages reach the file before the commit.
        SavedRules(Store(home)).add([Rule("word", f"{number}" + "长" * 9000) for number in range(100)])
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("is_recovering", [False, True])
def test_a_kill_at_any_step_leaves_all_of_a_change_or_none(home, store, tmp_path, is_recovering):
    if is_recovering:
        store.path.write_bytes(b"garbage")
    subprocess.run([sys.executable, "-c", KILLED_WRITERS, home, tmp_path / "killed"], cwd=ROOT, check=True)
    assert list(tmp_path.glob("killed/*/localguard.sqlite3-journal"))
    counts = set()
    for folder in (tmp_path / "killed").iterdir():
        assert len(SavedRules(Store(folder, read_only=True)).rules()[0]) in (200, 300)
        survivors = patterns(folder)
        counts.add(len(survivors))
        assert [path.read_bytes() for path in Store(folder).set_aside()] == [b"garbage"] * is_recovering
        (folder / "localguard.sqlite3").unlink()
        assert patterns(folder) == survivors
    assert counts == {200, 300}
