import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from localguard import __version__
from localguard.core.categories import DEFAULT_LEVELS, LEARNED
from localguard.formats.records import cut
from tests.support.builders import element, record, segment, xml


def check(client, *items, **context):
    return client.post("/v1/check", json={"items": items, "context": context}).json["verdicts"]


def test_health_needs_no_token(stranger):
    health = {"name": "localguard", "version": __version__, "ready": True, "api": {"oldest": 1, "newest": 2}}
    assert stranger.get("/v1/health").json == health


def test_the_status_lists_a_database_that_was_damaged_meanwhile(client, home):
    assert client.get("/v1/status").json["set_aside"] == []
    (home / "localguard.sqlite3").write_bytes(b"garbage")
    (path,) = client.get("/v1/status").json["set_aside"]
    assert Path(path).read_bytes() == b"garbage"


def test_a_verdict_has_the_documented_shape(client):
    (verdict,) = check(client, {"id": "7", "text": "😀 ＮＭＳＬ"})
    assert (verdict["id"], verdict["text"], verdict["hide"]) == ("7", "😀 ＮＭＳＬ", True)
    assert {"category": "abuse", "level": 1, "source": "lexicon", "spans": [[2, 6]]} in verdict["findings"]
    assert tuple(verdict["scores"]) == LEARNED


@pytest.mark.parametrize(
    "bad",
    [
        None,
        "text",
        {},
        {"text": 5},
        {"text": "a", "kind": "tweet"},
        {"text": "a", "time": float("nan")},
        {"text": "a", "count": 0},
    ],
)
def test_one_bad_item_does_not_fail_its_batch(client, bad):
    first, second = check(client, bad, {"text": "nmsl", "sender": None})
    assert (first["hide"], bool(first["error"]), second["hide"]) == (False, True, True)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
FIELDS = dict.fromkeys(["id", "kind", "time", "mode", "pool", "sender", "count", "protect"], VALUES)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.fixed_dictionaries({"text": st.just("\ud800\0") | VALUES}, optional=FIELDS), max_size=3))
def test_any_items_get_one_verdict_each_in_strict_json(client, items):
    reply = client.post("/v1/check", json={"items": items, "context": {"stream": "fuzz"}})
    assert len(json.loads(reply.text, parse_constant=pytest.fail)["verdicts"]) == len(items)


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"{}", b'{"items": 1}', b'{"items": [], "context": 1}', b"[" * 10**5, b"\xff"],
    ids=range(8),
)
def test_a_bad_body_gets_a_cause(client, body):
    reply = client.post("/v1/check", data=body, content_type="application/json")
    assert (reply.status_code, reply.json["error"]) == (400, "bad_input")
    assert reply.json["message"]


def test_too_many_items_are_refused(client):
    for reply in (
        client.post("/v1/check", json={"items": [{}] * 100_001}),
        client.post("/v1/segment", data=b"\x0a\x00" * 100_001),
    ):
        assert reply.status_code == 413
        assert "100,000" in reply.json["message"]


@pytest.mark.parametrize(("whole", "one"), [(segment, record), (xml, element)])
def test_a_reply_is_answered_with_the_ranges_to_cut(client, whole, one):
    good, bad, last = one("这首歌真好听", id=1), one("nmsl", id=2, time=3), one("泪目", id=3)
    answer = client.post("/v1/segment?stream=1", data=whole(good, bad, last)).json
    assert cut(whole(good, bad, last), answer["remove"]) == whole(good, last)
    assert [(verdict["id"], verdict["time"]) for verdict in answer["verdicts"]] == [("2", 3)]
    assert answer["total"] == 3


def test_a_kept_reply_is_judged_again_without_its_bytes(client):
    reply = segment(record("好耶", id=1), record("nmsl", id=2, sender="b"))
    first = client.post("/v1/segment?keep=true", data=reply).json
    assert (first["ids"], first["clean"], len(first["remove"])) == (["1", "2"], ["好耶"], 1)
    client.patch("/v1/settings", json={"enabled": False})
    again = client.post(f"/v1/segment?handle={first['handle']}").json
    assert (again["remove"], [verdict["id"] for verdict in again["verdicts"]]) == ([], ["2"])
    assert client.post("/v1/segment?handle=gone").json["error"] == "unknown_handle"


def test_the_revision_poll_waits_for_a_change(client):
    before = client.get("/v1/revision").json["revision"]
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(client.get, f"/v1/revision?after={before}")
        changed = client.patch("/v1/settings", json={"enabled": False}).json["revision"]
        assert poll.result(10).json == {"revision": changed}


@pytest.mark.parametrize(
    ("query", "entries", "seconds"), [("", 2000, 0.4), ("hurry=true", 9, 0.4), ("hurry=true", 2000, 0.07)]
)
def test_a_hurried_reply_gives_the_transformers_less_time(
    client, pipeline, monkeypatch, query, entries, seconds
):
    judge, given = pipeline.judge, []
    monkeypatch.setattr(
        pipeline, "judge", lambda *items, **rest: given.append(rest["timeouts"]) or judge(*items, **rest)
    )
    client.post(f"/v1/segment?{query}", data=segment(*[record("好耶")] * entries))
    assert [timeouts.transformers for timeouts in given] == [pytest.approx(seconds)]


def test_a_reply_of_nothing_but_other_fields_is_refused(client):
    assert client.post("/v1/segment", data=b"\x10\x00" * 200_000).status_code == 400


def test_empty_and_unreadable_replies(client):
    assert client.post("/v1/segment", data=b"").json["remove"] == []
    assert client.post("/v1/segment", data=b'{"code":-412}').status_code == 400


@pytest.mark.parametrize("change", [{"levels": {"abuse": 0, "junk": 0, "quarrel": 0}}, {"enabled": False}])
def test_settings_change_hide_and_the_revision_but_not_the_findings(client, change):
    before, revision = check(client, {"text": "nmsl"})[0], client.get("/v1/settings").json["revision"]
    assert client.patch("/v1/settings", json=change).json["revision"] > revision
    assert check(client, {"text": "nmsl"})[0] == {**before, "hide": False}


@pytest.mark.parametrize(
    "change", [{"levels": {"abuse": 4}}, {"levels": {"junk": 0, "x": 1}}, {"enabled": "no"}, {"level": 1}]
)
def test_a_bad_change_changes_nothing(client, change):
    assert client.patch("/v1/settings", json=change).status_code == 400
    assert client.get("/v1/settings").json["levels"] == DEFAULT_LEVELS


def test_unknown_routes_answer_in_json(client):
    assert client.get("/v1/nothing").json["error"] == "not_found"
    assert client.get("/v1/check").json["error"] == "method_not_allowed"
