import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.errors import LimitError
from localguard.core.item import BadItem, Item
from tests.formats.reading import filtered, items, texts
from tests.support.files import WRITERS, comment, dumped


@pytest.mark.parametrize(
    ("document", "item"),
    [
        (
            {"comments": [{"cid": 7, "p": "1.5,5,255,[BiliBili]ab12", "m": "好"}]},
            Item("好", id=7, time=1.5, mode=5, sender="ab12"),
        ),
        ({"data": [[1.5, 2, 255, "DIYgod", "好"]]}, Item("好", time=1.5, mode=4)),
        ({"danmuku": [["1.5", "top", "#fff", "25px", "好"]]}, Item("好", time=1.5, mode=5)),
        ([{"text": "好", "time": 1.5, "mode": 1}], Item("好", time=1.5, mode=5)),
        ([{"text": "好", "mode": 1, "kind": "live"}], Item("好", kind="live")),
        (
            [
                {
                    "elems": [
                        {
                            "id": {"low": 1},
                            "id_str": "9",
                            "mid_hash": "ab",
                            "mode": 7,
                            "content": '[0,0,0,0,"好"]',
                        }
                    ]
                }
            ],
            Item("好", id="9", time=0, mode=7, sender="ab"),
        ),
    ],
)
def test_each_shape_gives_its_own_fields(document, item):
    assert items(dumped(document)) == [item]


@given(
    st.lists(st.lists(st.booleans(), min_size=1, max_size=4), min_size=1, max_size=3),
    st.sampled_from([None, 1]),
)
def test_lists_keep_their_commas_and_layout(segments, indent):
    def document(keep_all):
        lists = (
            [{"mode": 1, "content": "坏好"[keep]} for keep in each if keep or keep_all] for each in segments
        )
        return [{"elems": entries} for entries in lists]

    with patch("localguard.formats.json_cursor.RECORD_BYTES", 100):
        written = filtered(dumped(document(True), indent=indent))
    assert json.loads(written) == document(False)
    if all(map(any, segments)):
        assert written == dumped(document(False), indent=indent)


def test_an_odd_entry_is_named_and_kept():
    data = dumped([{"text": 1}, {"text": "坏"}, None, {"text": "好"}])
    assert [type(item) for item in items(data)] == [BadItem, Item, BadItem, Item]
    assert json.loads(filtered(data)) == [{"text": 1}, None, {"text": "好"}]


def test_entries_saved_one_a_line_stay_so():
    lines = [dumped({"progress": 1, "content": text}) + b"\r\n" for text in "坏好坏"]
    assert filtered(b"".join(lines)) == lines[1]


def test_an_entry_past_the_limit_is_refused():
    with patch("localguard.formats.json_cursor.RECORD_BYTES", 100), pytest.raises(LimitError, match="8 MB"):
        items(WRITERS["artplayer.json"]([(1, "好"), (2, "长" * 100)]))


def reply(**data):
    return dumped({"code": 0, "data": data}, indent=1)


def test_a_comment_carries_its_context():
    links = {"message": "看这个", "jump_url": {"https://b23.tv/abc": {}, "关键词": {}}}
    pinned = comment(5, "", content=links, reply_control={"is_up_top": True})
    data = reply(
        replies=[comment(2, "回复", parent=1), comment(3, "再回复", parent=2)],
        root=comment(1, "楼主"),
        top={"upper": pinned},
        top_replies=[pinned],
    )
    found = items(data)
    assert [(item.text, item.parent or None, item.pinned) for item in found] == [
        ("回复", "楼主", False),
        ("再回复", "回复", False),
        ("楼主", None, False),
        ("看这个", None, True),
    ]
    last = found[-1]
    assert (last.kind, last.sender, last.author.name, last.author.level) == ("comment", "1005", "观众5", 5)
    assert last.links == ("https://b23.tv/abc",)


def test_harmless_replies_outlive_a_hidden_comment():
    def stub(number, *replies):
        return comment(number, "", *replies, content={"message": "[已屏蔽]", "members": [], "jump_url": {}})

    data = reply(
        replies=[
            comment(1, "坏", comment(2, "坏")),
            comment(3, "坏", comment(4, "坏"), comment(5, "好"), comment(6, "坏")),
            comment(7, "好", comment(8, "坏")),
        ],
        top={"upper": comment(9, "坏")},
        top_replies=[comment(9, "坏")],
    )
    assert json.loads(filtered(data))["data"] == {
        "replies": [stub(3, comment(5, "好")), comment(7, "好")],
        "top": {"upper": stub(9)},
        "top_replies": [],
    }


def test_pages_are_read_from_a_list_or_one_a_line():
    pages = [{"data": {"replies": [comment(number, text)]}} for number, text in enumerate("甲乙")]
    assert texts(dumped(pages)) == texts(b"\n".join(map(dumped, pages)), "a.jsonl") == ["甲", "乙"]


def test_every_real_reply_yields_each_comment_once(data_dir):
    paths = sorted((data_dir / "bilibili/comment-replies").glob("*.json"))
    assert paths
    for path in paths:
        data, ids = path.read_bytes(), set()
        json.loads(data, object_hook=lambda value, ids=ids: ids.add(str(value.get("rpid"))))
        assert sorted(item.id for item in items(data)) == sorted(ids - {"None"})
        kept = [item.text for item in items(data)[::2]]
        written = filtered(data, lambda index, _: index % 2 == 1)
        assert [text for text in texts(written) if text != "[已屏蔽]"] == kept
