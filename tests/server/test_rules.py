import json
import zlib

import pytest

from localguard.detectors.base import Timeouts
from tests.support.builders import record, segment

SONG = "这首歌真好听"


def add(client, *rules):
    return client.post("/v1/rules", json={"rules": rules}).json


def rules_of(client):
    return client.get("/v1/rules").json["rules"]


def check(client, *items, **context):
    items = [{"text": item} if isinstance(item, str) else item for item in items]
    return client.post("/v1/check", json={"items": items, "context": context}).json["verdicts"]


def hidden(client, *items, **context):
    return [verdict["hide"] for verdict in check(client, *items, **context)]


def word(pattern, **fields):
    return {"type": "word", "pattern": pattern, **fields}


def regex(pattern, **fields):
    return {"type": "regex", "pattern": pattern, **fields}


def test_a_rule_acts_at_once_through_its_whole_life(client):
    answer = add(client, word("好听"))
    (rule,), revisions = answer["added"], [answer["revision"]]
    assert rules_of(client) == [rule]
    assert check(client, "😀" + SONG)[0]["findings"] == [
        {
            "category": "rule",
            "level": 1,
            "source": "rule",
            "spans": [[5, 7]],
            "rule": rule["id"],
            "rule_type": "word",
        }
    ]
    for change, hide in (
        ({"enabled": False}, False),
        ({"enabled": True}, True),
        ({"surfaces": ["live"]}, False),
        ({"surfaces": ["danmaku"]}, True),
    ):
        revisions.append(client.patch(f"/v1/rules/{rule['id']}", json=change).json["revision"])
        assert hidden(client, SONG) == [hide]
    removal = client.post("/v1/rules/remove", json={"ids": [rule["id"], 10**30]}).json
    assert hidden(client, SONG) == [False]
    assert [*revisions, removal["revision"]] == sorted({*revisions, removal["revision"]})
    assert client.patch(f"/v1/rules/{rule['id']}", json={"enabled": True}).json["error"] == "no_such_rule"
    assert add(client, *removal["removed"])["added"][0]["surfaces"] == ["danmaku"]
    assert hidden(client, SONG) == [True]


def test_an_allow_rule_beats_every_category_and_block_rule(client):
    allow = add(client, word("nmsl"), regex("^nm", action="allow", surfaces=["danmaku"]))["added"][1]
    saved, elsewhere = check(client, "nmsl", {"text": "nmsl", "kind": "live"})
    assert (saved["hide"], saved["allowed_by"], elsewhere["hide"]) == (False, allow["id"], True)
    assert {"abuse", "rule"} <= {finding["category"] for finding in saved["findings"]}
    assert "allowed_by" not in elsewhere


@pytest.mark.parametrize(
    "rule", [{"type": "user", "pattern": "UID：33"}, {"type": "sender", "pattern": "a6216d9"}]
)
def test_blocking_a_person_reaches_every_surface(client, rule):
    add(client, rule)
    lines = [("danmaku", "a6216d9"), ("comment", 33), ("live", "33"), ("danmaku", "33"), ("comment", "34")]
    items = [{"text": SONG, "kind": kind, "sender": sender} for kind, sender in lines]
    merged = {"text": f"₍₃₎{SONG}", "sender": "a6216d9"}
    assert hidden(client, *items, merged) == [True, True, True, False, False, False]
    assert check(client, items[1])[0]["sender"] == 33


def test_the_viewers_own_lines_are_never_hidden(client):
    lines = [("danmaku", "83dcefb7"), ("comment", 1), ("live", "1"), ("danmaku", "1"), ("live", "2")]
    verdicts = check(
        client, *({"text": "nmsl", "kind": kind, "sender": who} for kind, who in lines), viewer=1
    )
    assert [(v["hide"], v.get("own")) for v in verdicts] == [(False, True)] * 3 + [(True, None)] * 2
    assert all(verdict["findings"] for verdict in verdicts)
    # A viewer who is not logged in is nobody.
    anonymous = [
        {"text": "nmsl", "kind": "live", "sender": 0},
        {"text": "nmsl", "sender": f"{zlib.crc32(b'0'):x}"},
    ]
    assert hidden(client, *anonymous, viewer=0) == [True, True]


def test_levels_go_from_general_to_uploader_to_series(client):
    add(client, word("好听"))
    uploader = {"scope": "uploader", "id": "7", "name": "某人", "levels": {"rule": 0}}
    series = {"scope": "series", "id": 7, "levels": {"rule": 1}}
    settings = client.patch("/v1/settings", json={"overrides": [series, uploader], "comments": "remove"}).json
    assert (settings["comments"], settings["overrides"][1]) == ("remove", uploader)
    pages = [{}, {"uploader": 7}, {"uploader": 7, "series": "7"}, {"uploader": 8}]
    assert [hidden(client, SONG, **page)[0] for page in pages] == [True, False, True, True]
    assert client.post("/v1/segment?uploader=7", data=segment(record(SONG))).json["remove"] == []
    client.patch("/v1/settings", json={"overrides": [{**uploader, "levels": {}}]})
    assert hidden(client, SONG, uploader=7) == [True]
    assert len(client.get("/v1/settings").json["overrides"]) == 1


@pytest.mark.parametrize(
    ("draft", "code"),
    [
        (word(" "), "empty"),
        ({"type": "like", "pattern": "回复 @某人 :"}, "empty"),
        (word("长" * 10_001), "too_long"),
        (word("\ud83d"), "invalid"),
        (word("a", note="\ud83d"), "invalid"),
        (word("a", surfaces=[]), "invalid"),
        (word("a", acton="allow"), "invalid"),
        ("a", "invalid"),
        (regex(r"a\Z"), "foreign_regex"),
        (regex("(" * 5000 + ")" * 5000), "bad_regex"),
        ({"type": "sender", "pattern": "0"}, "bad_sender"),
        ({"type": "user", "pattern": "某人"}, "bad_user"),
        (word("ABC"), "duplicate"),
    ],
    ids=range(13),
)
def test_a_bad_draft_is_skipped_with_its_reason(client, draft, code):
    answer = add(client, word("abc"), draft)
    assert (len(answer["added"]), [entry["code"] for entry in answer["skipped"]]) == (1, [code])
    assert answer["skipped"][0]["reason"]


def test_past_a_limit_nothing_is_added(client):
    assert len(add(client, *(regex(f"a{number}") for number in range(2000)))["added"]) == 2000
    for drafts, limit in (
        ([word("a"), regex("b")], "2,000"),
        ([word(f"w{n}") for n in range(18_001)], "20,000"),
    ):
        refusal = add(client, *drafts)
        assert (refusal["error"], limit in refusal["message"]) == ("too_large", True)
    assert len(rules_of(client)) == 2000


def test_the_later_correction_of_a_line_stands(client):
    like = {"type": "like", "pattern": SONG, "origin": "correction"}
    (allow,) = add(client, {**like, "action": "allow"})["added"]
    assert add(client, like)["replaced"] == [allow]
    assert hidden(client, SONG + "！！") == [True]


def test_asking_again_switches_a_rule_on_and_importing_again_does_not(client):
    (rule,) = add(client, word("好听", enabled=False, origin="imported"))["added"]
    assert add(client, word("好听", origin="imported"))["added"] == []
    assert add(client, word("好听", surfaces=["danmaku"]))["added"] == [{**rule, "enabled": True}]


def test_a_list_is_read_without_saving_and_exported_again(client):
    profile = {"blockList": [{"type": 1, "filter": "好听$", "opened": True}, {"type": 1, "filter": "("}]}
    read = client.post("/v1/rules/read", data=json.dumps(profile)).json
    assert ([entry["code"] for entry in read["skipped"]], rules_of(client)) == (["bad_regex"], [])
    add(client, *read["rules"], word("x", action="allow"))
    assert hidden(client, *({"text": SONG, "kind": kind} for kind in ("danmaku", "comment", "live"))) == [
        True,
        False,
        False,
    ]
    exported = client.get("/v1/rules/export?format=xml").json
    assert exported["content"] == '<filters>\n  <item enabled="true">r=好听$</item>\n</filters>\n'
    assert [entry["code"] for entry in exported["skipped"]] == ["allow_rule"]
    assert client.get("/v1/rules/export?format=csv").status_code == 400


def test_a_preview_counts_each_rule_on_the_streams_lines(client):
    reply = segment(
        *(record(f"好听{number % 7}", id=number + 1, time=number) for number in range(9)),
        record("泪目", id=10, sender="b2"),
    )
    for _ in range(2):
        client.post("/v1/segment?stream=preview", data=reply)
    items = client.get("/v1/lines?stream=preview").json["items"]
    assert items[9].items() >= {"text": "泪目", "sender": "b2", "time": 0, "kind": "danmaku"}.items()
    drafts = [
        word("好听"),
        regex("1$"),
        regex("("),
        word("泪", surfaces=["live"]),
        {"type": "sender", "pattern": "b2", "enabled": False},
    ]
    answer = client.post("/v1/rules/preview", json={"rules": drafts, "items": items}).json
    assert (answer["total"], answer["matched"], rules_of(client)) == (10, 9, [])
    assert [(rule["count"], len(rule["examples"]), rule["problem"]) for rule in answer["rules"]] == [
        (9, 5, None),
        (2, 1, None),
        (0, 0, "bad_regex"),
        (0, 0, None),
        (1, 1, None),
    ]
    assert client.get("/v1/lines?stream=unknown").json == {"items": []}


def test_a_strangers_line_switches_no_rule_off(client):
    runaway, bait = regex(r"^(\d+\s?)+$"), "2" + "3" * 60 + "哈"
    lines = [{"text": bait}, {"text": "1 2 3"}]
    trial = client.post("/v1/rules/preview", json={"rules": [runaway, regex("哈")], "items": lines})
    assert [(rule["count"], rule["problem"]) for rule in trial.json["rules"]] == [(1, "too_slow"), (1, None)]
    answer = add(client, runaway, regex("哈"))
    slow, innocent = answer["added"]
    assert [verdict["findings"][-1]["rule"] for verdict in check(client, *lines)] == [
        innocent["id"],
        slow["id"],
    ]
    assert client.get("/v1/rules").json == {"rules": [slow, innocent], "revision": answer["revision"]}


def test_a_restore_switches_on_what_a_slow_line_switched_off_and_rewrites_nothing(client):
    rules = [regex("(a+)+b", enabled=False, problem="too_slow"), regex(r"\Aa\Z", enabled=False)]
    backup = {"localguard_backup": 2, "settings": {}, "rules": [{**rule, "created": 1} for rule in rules]}
    client.post("/v1/restore", json=backup)
    assert [(rule["pattern"], rule["enabled"], rule["problem"]) for rule in rules_of(client)] == [
        ("(a+)+b", True, None),
        (r"\Aa\Z", False, None),
    ]


def test_a_preview_leaves_out_what_would_stay(client):
    add(client, word("不好听", action="allow"))
    items = [
        {"text": text, "kind": "live", "sender": uid} for uid, text in enumerate(("好听", "好听", "不好听"))
    ]

    def tried():
        body = {"rules": [word("好听")], "items": items, "context": {"viewer": 1}}
        answer = client.post("/v1/rules/preview", json=body).json
        (reach,) = answer["rules"]
        reasons = [obstacle["reason"] for obstacle in answer["obstacles"]]
        return answer["matched"], reach["count"], reach["spared"], reach["inactive"], reasons

    assert tried() == (1, 1, 2, 0, [])
    client.patch("/v1/settings", json={"levels": {"rule": 0}})
    assert tried() == (0, 0, 2, 1, ["rules_off"])


def off_for(scope, level=0):
    return {"scope": scope, "id": "7", "name": "某", "levels": {"rule": level, "ad": 3}}


@pytest.mark.parametrize(
    ("settings", "causes"),
    [
        ({}, []),
        ({"enabled": False}, ["paused"]),
        ({"levels": {"rule": 0}}, ["general"]),
        ({"surfaces": {"live": {"rule": 0}}}, []),
        ({"surfaces": {"danmaku": {"rule": 0}}}, ["surface"]),
        ({"levels": {"rule": 0}, "surfaces": {"danmaku": {"rule": 0}}}, ["general", "surface"]),
        ({"enabled": False, "overrides": [off_for("uploader")]}, ["paused", "uploader"]),
        ({"levels": {"rule": 0}, "overrides": [off_for("uploader"), off_for("series")]}, ["series"]),
        ({"levels": {"rule": 0}, "overrides": [off_for("uploader"), off_for("series", 1)]}, []),
    ],
    ids=range(9),
)
def test_a_correction_says_whether_its_line_is_hidden_and_how_to_get_there(client, settings, causes):
    client.patch("/v1/settings", json=settings)
    page = {"uploader": 7, "series": 7}
    body = {"rules": [{"type": "like", "pattern": SONG}], "item": {"text": SONG}, "context": page}
    effect = client.post("/v1/rules", json=body).json["effect"]
    assert [each.get("scope", each["reason"]) for each in effect["obstacles"]] == causes
    assert [effect["applies"]] == hidden(client, SONG, **page) == [not causes]
    for obstacle in effect["obstacles"]:
        client.patch("/v1/settings", json=obstacle["fix"])
    assert client.post("/v1/rules", json=body).json["effect"] == {"applies": True, "obstacles": []}
    assert hidden(client, SONG, **page) == [True]


def test_a_block_names_what_else_is_in_its_way(client):
    def obstacles(sender, **context):
        item = {"text": SONG, "kind": "comment", "sender": sender}
        body = {"rules": [{"type": "user", "pattern": "33"}], "item": item, "context": context}
        return client.post("/v1/rules", json=body).json["effect"]["obstacles"]

    allowing = add(client, word("好听", action="allow"), regex("歌", action="allow"))["added"]
    assert obstacles(33) == [{"reason": "allowed", "rule": rule} for rule in allowing]
    assert obstacles(33, viewer=33) == [{"reason": "own"}]
    assert obstacles(0) == [{"reason": "no_match"}]


def test_a_review_counts_each_rule_once_and_can_switch_a_saved_one_off(client):
    (saved,) = add(client, word("前排"))["added"]
    drafts = client.post("/v1/rules/read", data="前排\n沙发\n沙发\n前排\n".encode("gbk")).json["rules"]
    review = client.post("/v1/rules/review", json={"rules": drafts}).json
    assert ([rule["pattern"] for rule in review["new"]], review["saved"]) == (["沙发"], [saved])
    assert [entry["pattern"] for entry in review["skipped"]] == ["沙发", "前排"]
    body = {"rules": review["new"], "changes": [{"id": saved["id"], "enabled": False}]}
    answer = client.post("/v1/rules", json=body).json
    assert (len(answer["added"]), answer["skipped"], answer["previous"]) == (1, [], [saved])
    assert [rule["enabled"] for rule in rules_of(client)] == [False, True]


def test_a_shared_phrase_is_offered_with_its_preview_and_not_applied(client):
    def offered():
        return client.post("/v1/rules/suggestions", json={"items": [{"text": "饮水机申请出战"}]}).json

    lines = ("为什么台灯申请出战了", "为什么冰箱也申请出战了", "为什么还不更新", "为什么还不更新！！")
    examples = add(client, *({"type": "like", "pattern": line} for line in lines))["added"]
    (suggestion,), preview = offered().values()
    assert (suggestion["rule"]["pattern"], suggestion["examples"]) == ("申请出战", examples[:2])
    assert (preview["rules"][0]["count"], rules_of(client)) == (1, examples)
    add(client, suggestion["rule"])
    assert offered()["suggestions"] == []


def test_a_blocked_person_keeps_their_name_and_line_through_a_backup(client):
    add(client, {"type": "user", "pattern": "33", "person": "某人", "line": "\ud83d" + "长" * 300})
    client.post("/v1/restore", json=client.get("/v1/backup").json)
    assert [(rule["person"], rule["line"]) for rule in rules_of(client)] == [("某人", "\ufffd" + "长" * 199)]


def test_a_name_rule_reads_the_authors_name_alone(client):
    add(client, {"type": "name", "pattern": "ai小助手", "surfaces": ["comment"]})
    lines = [("comment", "某AI小助手", SONG), ("live", "AI小助手", SONG), ("comment", "某人", "谢谢AI小助手")]
    items = [{"text": text, "kind": kind, "author": {"name": name}} for kind, name, text in lines]
    found = [
        [each.get("rule_type") for each in verdict["findings"]] for verdict in check(client, *items, SONG)
    ]
    assert ["name" in types for types in found] == [True, False, False, False]
    assert client.get("/v1/rules/export").json["skipped"][0]["code"] == "name_rule"


def test_texts_that_the_regexes_had_no_time_for_are_pending(client, monkeypatch):
    monkeypatch.setattr("localguard.server.judging._SEGMENT_TIMEOUTS", Timeouts(regexes=0))
    add(client, regex("好听"))
    texts = [f"{SONG}{number}" for number in range(600)]
    answer = client.post("/v1/segment", data=segment(*map(record, texts))).json
    found = [v["text"] for v in answer["verdicts"] if v["findings"][-1]["category"] == "rule"]
    assert found and answer["pending"] and found + answer["pending"] == texts
    assert all(hidden(client, *answer["pending"]))


def test_a_backup_restores_everything_and_keeps_what_it_replaced(client, home):
    add(
        client,
        word("好听", note="备注"),
        {"type": "like", "pattern": "nmsl", "action": "allow", "enabled": False},
    )
    override = {"scope": "series", "id": "1", "name": "番", "levels": {"spoiler": 3}}
    client.patch("/v1/settings", json={"levels": {"junk": 0}, "comments": "remove", "overrides": [override]})
    backup = client.get("/v1/backup").json
    client.post("/v1/rules/remove", json={"ids": [rule["id"] for rule in rules_of(client)]})
    add(client, word("泪目"))
    client.patch("/v1/settings", json={"enabled": False, "overrides": [{**override, "id": "2"}]})
    later = client.get("/v1/backup").json
    for _ in range(2):
        assert client.post("/v1/restore", json=backup).json["rules"] == 2
    assert client.get("/v1/backup").json == backup
    assert hidden(client, SONG, "泪目") == [True, False]
    assert json.loads((home / "before-restore.json").read_bytes()) == later


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"localguard_backup": 99}, "newer"),
        ({"localguard_backup": None}, "not a LocalGuard backup"),
        ({"rules": [word("a"), regex("(")]}, "rule 2"),
        ({"rules": [regex(f"a{number}") for number in range(2001)]}, "2,000"),
        ({"settings": {"levels": {"unknown": 1}}}, "categories"),
        (
            {"settings": {"overrides": [{"scope": "series", "id": "\ud83d", "levels": {"ad": 1}}]}},
            "overrides",
        ),
        ({"tokens": []}, "besides them only"),
    ],
    ids=range(7),
)
def test_a_damaged_backup_changes_nothing(client, damage, cause):
    add(client, word("好听"))
    before = client.get("/v1/backup").json
    refusal = client.post("/v1/restore", json={**before, "settings": {"enabled": False}, **damage}).json
    assert cause in refusal["message"]
    assert client.get("/v1/backup").json == before
