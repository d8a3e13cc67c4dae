"""What a release stored opens, whole, in every later one. A file in stored/ is never edited."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from localguard.core.settings import Settings, SettingsChange
from localguard.rules.backup_file import read_backup
from localguard.storage import schema
from localguard.storage.backup import backup_text, make_backup, restore_backup
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens

STORED = Path(__file__).with_name("stored")
# The backup that holds the same choices as each database.
BACKUPS = {4: 2, 5: 3}


def assert_holds_the_choices(store, version):
    """Later versions may add fields and categories, but change none."""

    def known_part(now, then):
        if isinstance(then, dict):
            return {key: known_part(now[key], value) for key, value in then.items()}
        return [known_part(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now

    choices = json.loads((STORED / f"backup-{version}.json").read_bytes())
    del choices["localguard_backup"]
    assert known_part(json.loads(backup_text(make_backup(store))), choices) == choices


def stored_database(home, version, change=""):
    home.mkdir()
    with closing(sqlite3.connect(Store(home).path)) as database:
        database.executescript((STORED / f"database-{version}.sql").read_text(encoding="utf-8") + change)


@pytest.mark.parametrize("version", BACKUPS)
def test_a_released_database_opens_and_takes_changes(home, version):
    stored_database(home, version)
    for store in (Store(home, read_only=True), Store(home)):
        assert_holds_the_choices(store, BACKUPS[version])
        assert Tokens(store).grant("paired")
        assert Tokens(store).was_revoked("an extension")
    Store(home).change_settings(SettingsChange(surfaces={"danmaku": {"lewd": 1}}))
    for lost in (None, "localguard.sqlite3"):
        if lost:
            (home / lost).unlink()
        assert_holds_the_choices(Store(home), BACKUPS[version])
        assert Store(home).settings()[0].surfaces["danmaku"] == {"lewd": 1}
    assert Store(home).set_aside() == []


@pytest.mark.parametrize("version", BACKUPS.values())
def test_a_released_backup_restores(home, version):
    restore_backup(Store(home), read_backup((STORED / f"backup-{version}.json").read_bytes()))
    assert_holds_the_choices(Store(home), version)


def test_a_regex_that_a_slow_line_switched_off_comes_back_on(home):
    stored_database(home, 4, "UPDATE rules SET problem = 'too_slow' WHERE type = 'regex';")
    assert all(rule["enabled"] and not rule["problem"] for rule in make_backup(Store(home))["rules"])


def test_a_backup_from_before_a_setting_puts_it_back_to_its_default(home):
    for version in (3, 2):
        restore_backup(Store(home), read_backup((STORED / f"backup-{version}.json").read_bytes()))
    settings = Store(home).settings()[0]
    assert (settings.surfaces, settings.min_author_level) == (Settings().surfaces, 0)


def test_todays_formats_have_their_samples(home):
    assert (STORED / f"database-{schema.VERSION}.sql").exists()
    assert (STORED / f"backup-{make_backup(Store(home))['localguard_backup']}.json").exists()
