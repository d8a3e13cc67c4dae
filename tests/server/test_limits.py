"""A real daemon with little memory, or no room on the disk."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from pydantic import TypeAdapter, ValidationError

from localguard.core.item import Item
from localguard.core.limits import REQUEST_BYTES, REQUEST_VALUES, holds_more_values
from localguard.core.rule import Rule
from localguard.rules.saved import SavedRules
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.support.daemon import Daemon, free_port

if sys.platform != "linux":
    pytest.skip("needs Linux's resource limits", allow_module_level=True)

import resource

SPARE_MEMORY = 400 * 2**20
WORD = {"type": "word", "pattern": "剧透"}


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    home = tmp_path_factory.mktemp("limits")
    headers = {
        "Authorization": f"Bearer {Tokens(Store(home)).issue('client')}",
        "Content-Type": "application/json",
    }
    with Daemon(home, free_port()) as daemon:
        daemon.call("POST", "/v1/check", {"items": [{"text": "you are such an idiot"}]})
        cap = daemon.process.memory_info().data + SPARE_MEMORY
        daemon.process.rlimit(resource.RLIMIT_DATA, (cap, cap))

        def send(path, body):
            method = "PATCH" if path == "/v1/settings" else "POST"
            with refusal() as answer:
                build_opener(ProxyHandler({})).open(Request(daemon.url + path, body, headers, method=method))
            assert daemon.call("GET", "/v1/rules")["rules"] == []
            return answer

        yield send


@contextmanager
def refusal():
    answer = {}
    with pytest.raises(HTTPError) as raised:
        yield answer
    answer.update(json.load(raised.value), status=raised.value.status)


def filled(before, piece, after, count=None):
    """By default, as many pieces as a request holds."""
    return lambda: before + piece * (count or (REQUEST_BYTES - 100) // len(piece)) + after


def listing(name, entry, count, **others):
    return lambda: json.dumps({name: [entry(number) for number in range(count)], **others}).encode()


def regex(number):
    return {"type": "regex", "pattern": f"a{number}"}


def override(number):
    return {"scope": "series", "id": number, "levels": {"ad": 0}}


def wide(count):
    return b",".join(b'"%d":0' % number for number in range(count))


BACKUP = {"localguard_backup": 2, "settings": {}}
ALMOST = REQUEST_VALUES - 10
TOO_LARGE = {
    "32 MB": ("/v1/check", filled(b"", b" ", b"", REQUEST_BYTES + 1), "32 MB"),
    "items": ("/v1/check", filled(b'{"items":[', b'{"text":"a"},', b"0]}", 100_000), "100,000"),
    "ten million items": ("/v1/check", filled(b'{"items":[', b"{},", b"{}]}"), "100,000"),
    "ten million lists": ("/v1/check", filled(b'{"items":[[', b"[],", b"0]]}"), "100,000"),
    "nesting": ("/v1/check", filled(b'{"items":', b"[", b""), "values"),
    "preview items": ("/v1/rules/preview", listing("items", int, 100_001, rules=[]), "100,000"),
    "records": ("/v1/segment", filled(b"", b"\x0a\x00", b""), "100,000"),
    "elements": ("/v1/segment", filled(b"<i>", b'<d p="1">a</d>', b"</i>"), "100,000"),
    "rules": ("/v1/rules", listing("rules", lambda _: WORD, 20_001), "20,000"),
    "regexes": ("/v1/rules", listing("rules", regex, 2001), "2,000"),
    "preview regexes": ("/v1/rules/preview", listing("rules", regex, 2001, items=[]), "2,000"),
    "restored rules": ("/v1/restore", listing("rules", lambda _: WORD, 20_001, **BACKUP), "20,000"),
    "restored regexes": ("/v1/restore", listing("rules", regex, 2001, **BACKUP), "2,000"),
    "ten million restored": ("/v1/restore", filled(b'{"rules":[', b"{},", b"{}]}"), "20,000"),
    "JSON list": ("/v1/rules/read", filled(b"[", b'{"filter":1},', b"0]"), "20,000"),
    "XML list": ("/v1/rules/read", filled(b"<filters>", b"<item/>", b"</filters>"), "20,000"),
    "overrides": ("/v1/settings", listing("overrides", override, 10_001), "10,000"),
    "a name of ten million words": ("/v1/names", filled(b'{"name":"', b"aa ", b'"}'), "50 characters"),
    "fields": ("/v1/settings", lambda: b"{" + wide(500_000) + b"}", "1,000"),
    "restored fields": ("/v1/restore", lambda: b'{"settings":{' + wide(400_000) + b"}}", "1,000"),
}
WRONG = {
    "nesting": ("/v1/check", filled(b'{"items":', b"[", b"", 10**6), "nested"),
    "a long number": ("/v1/check", filled(b'{"items":[', b"9", b"]}"), "number"),
    "ids": ("/v1/rules/remove", filled(b'{"ids":[', b"null,", b"0]}", ALMOST), "ids"),
    "aliases": ("/v1/names", filled(b'{"name":"a","aliases":[', b"0,", b"0]}", ALMOST), "aliases"),
    "overrides": ("/v1/settings", filled(b'{"overrides":[', b"0,", b"0]}", ALMOST), "overrides"),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_a_request_past_a_limit_is_refused_in_little_memory(post, case):
    path, body, cause = TOO_LARGE[case]
    answer = post(path, body())
    assert answer["status"] == 413 and cause in answer["message"]


@pytest.mark.parametrize("case", WRONG)
def test_a_million_faults_are_refused_in_little_memory(post, case):
    path, body, cause = WRONG[case]
    answer = post(path, body())
    assert answer["status"] == 400 and cause in answer["message"]


def test_commas_and_brackets_in_a_text_are_no_values():
    text = json.dumps([',[{"\\' * 50, 1, 2])
    assert holds_more_values(text, 2) and not holds_more_values(text, 3)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_on_a_full_disk_the_daemon_starts_and_judges_and_loses_nothing(home, monkeypatch, is_damaged):
    store, daemon = Store(home), Daemon(home, free_port())
    SavedRules(store).add([Rule("word", "剧透")])
    if is_damaged:
        store.path.write_bytes(b"garbage")
    saved = {path: path.read_bytes() for path in home.glob("*.sqlite3")}
    start = subprocess.Popen

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))

    def start_on_full_disk(*given, **named):
        return start(*given, **named | {"preexec_fn": fill_disk, "stderr": subprocess.DEVNULL})

    monkeypatch.setattr(subprocess, "Popen", start_on_full_disk)
    drafts = {"rules": [{"type": "word", "pattern": "前排"}]}
    with daemon:
        with refusal() as answer:
            daemon.call("POST", "/v1/rules", drafts)
        assert answer["status"] == 503 and "disk is full" in answer["message"]
        judged = daemon.call("POST", "/v1/check", {"items": [{"text": "剧透一下"}]})
        assert "rule" in [finding["category"] for finding in judged["verdicts"][0]["findings"]]
        assert {path: path.read_bytes() for path in home.glob("*.*")} == saved

        daemon.process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert daemon.call("POST", "/v1/rules", drafts)["revision"] > judged["revision"]
    assert [rule.pattern for rule in SavedRules(store).rules()[0]] == ["剧透", "前排"]
    assert len(store.set_aside()) == is_damaged


@pytest.mark.parametrize("field", ["protect", "surfaces"])
def test_a_list_of_faults_stops_at_the_first(field):
    """Validation would make an error of each, at a kilobyte apiece."""
    shape, whole = (Item, {"text": "a"}) if field == "protect" else (Rule, WORD)
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(shape).validate_python(whole | {field: [0] * 100})
    assert raised.value.error_count() <= 2
