import os
from concurrent.futures import ThreadPoolExecutor

from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.rule import Rule
from localguard.core.settings import NameChange, ProtectedName, Settings, SettingsChange
from localguard.rules.saved import SavedRules
from localguard.storage.datafile import DataFile
from localguard.storage.names import SavedNames
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens


def test_settings_outlive_the_process(home):
    Store(home).change_settings(SettingsChange(enabled=False, levels={"spoiler": 3}))
    Store(home).change_settings(SettingsChange(levels={"junk": 1}))
    assert Store(home).settings() == (Settings(False, {**DEFAULT_LEVELS, "spoiler": 3, "junk": 1}), 2)


def test_the_revision_follows_the_models(home):
    revisions = []
    for fingerprint in ("first", "first", "second"):
        Store(home).note_judge(fingerprint)
        revisions.append(Store(home).settings()[1])
    assert revisions == [1, 1, 2]


def test_simultaneous_edits_of_one_name_all_count(home):
    name_id = SavedNames(Store(home)).add(ProtectedName(name="星野")).id
    aliases = [f"星{number}" for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        for alias in aliases:
            pool.submit(SavedNames(Store(home)).change, name_id, NameChange(add_aliases=(alias,)))
    assert set(SavedNames(Store(home)).names()[0][name_id].aliases) == set(aliases)


def test_what_was_removed_lingers_in_no_file(home):
    names, rules = SavedNames(Store(home)), SavedRules(Store(home))
    saved = names.add(ProtectedName(name="星野", aliases=("小星",)))
    (correction,) = rules.add([Rule("like", "星光" * 3000)]).added

    def holders():
        return {path.name for path in home.iterdir() if "星".encode() in path.read_bytes()}

    assert holders() == {"localguard.sqlite3", "spare.sqlite3"}
    names.remove(saved.id)
    rules.remove([correction.id])
    assert holders() == set()


def test_a_requests_reads_open_no_file_while_nothing_changes(home, monkeypatch):
    store = Store(home)
    tokens, book = Tokens(store), SavedRules(store)
    token = tokens.issue("client")
    first = tokens.grant(token), store.settings(), book.in_force()
    monkeypatch.delattr(DataFile, "load")
    assert (tokens.grant(token), store.settings(), book.in_force()) == first


def test_anothers_change_applies_to_the_next_read_even_on_a_coarse_clock(home, monkeypatch):
    exact = os.stat

    def coarse(*given, **named):
        status = exact(*given, **named)
        return os.stat_result(status, {"st_mtime_ns": status.st_mtime_ns // (5 * 10**7)})

    monkeypatch.setattr(os, "stat", coarse)
    own, other = Tokens(Store(home)), Tokens(Store(home))
    for _ in range(5):
        token = other.issue("client")
        assert own.grant(token)
        other.revoke(other.clients()[0].id)
        assert not own.grant(token)
