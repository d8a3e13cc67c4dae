from base64 import b64decode

import pytest

from localguard.formats.reading import read_reply
from localguard.formats.records import edited
from tests.support.builders import element, field, record, segment, xml

TEXTS = ["₍₅₎好耶", "nmsl", "好耶！", "真好看", "真好看[x2]", "好耶", "前方高能"]


def reply_of(entry=record, whole=segment):
    return whole(*(entry(text, id=n, time=n, sender=f"a{n}") for n, text in enumerate(TEXTS, 1)))


@pytest.mark.parametrize("reply", [reply_of(), reply_of(element, xml)], ids=["protobuf", "xml"])
def test_the_edits_and_the_cuts_make_a_reply_with_counts(client, reply):
    answer = client.post("/v1/segment?merge=true", data=reply).json
    edits = [(start, end, b64decode(new)) for start, end, new in answer["edits"]]
    result = edited(reply, sorted(edits + [(start, end, b"") for start, end in answer["remove"]]))
    assert [each.item.text for each in read_reply(result)] == ["好耶 ×7", "真好看 ×3", "前方高能"]
    assert "edits" not in client.post("/v1/segment?merge=true&edits=false", data=reply).json


def test_a_request_without_merge_is_answered_without_it(client):
    answer = client.post("/v1/segment", data=reply_of()).json
    assert (answer.keys(), len(answer["remove"])) == ({"remove", "total", "revision", "verdicts"}, 1)


def test_a_kept_reply_has_exact_counts_after_each_change(client):
    url = "/v1/segment?merge=true&stream=video"
    handle = client.post(f"{url}&keep=true", data=reply_of()).json["handle"]

    def counts():
        verdicts = client.post(f"{url}&handle={handle}").json["verdicts"]
        return {each["id"]: each["count"] for each in verdicts if "count" in each}

    assert counts() == counts() == {"1": 7, "4": 3}
    client.post("/v1/rules", json={"rules": [{"type": "sender", "pattern": "a3"}]})
    assert counts() == {"1": 6, "4": 3}
    client.patch("/v1/settings", json={"levels": {"repeat": 0}})
    assert counts() == {}


def test_a_segments_likes_are_read():
    reply = segment(record("甲", extra=field(13, 4 + 256) + field(15, 12)), record("乙", extra=field(13, 1)))
    assert [(each.item.likes, each.item.high_liked) for each in read_reply(reply)] == [(12, True), (0, False)]


def test_half_of_a_cut_emoji_is_merged_and_comes_back(client):
    items = [{"id": number, "text": "好耶\ud83d"} for number in (1, 2)]
    verdicts = client.post("/v1/check", json={"items": items, "context": {"merge": True}}).json["verdicts"]
    assert [(each["text"], each.get("count")) for each in verdicts] == [
        ("好耶\ud83d", 2),
        ("好耶\ud83d", None),
    ]
