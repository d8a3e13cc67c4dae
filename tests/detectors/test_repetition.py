"""Floods, crowds and cover: what follows from the lines around a line."""

import uuid

import pytest

from localguard.core.context import Context
from localguard.core.finding import Line
from localguard.core.item import Item
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.detectors.base import Request, Timeouts
from localguard.detectors.repetition.detector import RepetitionDetector
from localguard.detectors.repetition.stream import Stream
from localguard.detectors.streams import Streams
from localguard.formats.reading import file_items
from localguard.rules.ruleset import NO_RULES
from localguard.text.normalisation import normalise

# Junk to the model, and none of the lexicon's check-ins.
WISH = "保佑我明天期末考试不挂科"


@pytest.fixture
def levels(pipeline):
    def of(category, items, stream=None):
        verdicts = pipeline.judge(items, Settings(), Context(stream))
        return [
            next((found.level for found in verdict.findings if found.category == category), 0)
            for verdict in verdicts
        ]

    return of


@pytest.fixture
def stream():
    return uuid.uuid4().hex


def copies(times, text="好耶", **fields):
    return [
        Item(text, id=str(number), time=time, **{"sender": "a", **fields})
        for number, time in enumerate(times, 1)
    ]


def crowd(text, size=8, gap=1):
    return [Item(text, id=str(number + 1), time=number * gap, sender=f"s{number}") for number in range(size)]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([0, 1, 2, 3, 4, 5], [0, 3, 2, 2, 1, 1]),
        ([4, 3, 2, 1, 0], [1, 2, 2, 3, 0]),
        ([0, 5, 10], [0, 3, 2]),
        ([0, 5, 10.5], [0, 3, 3]),
        ([0, 30, 61], [0, 3, 0]),
    ],
)
def test_flood_levels_follow_copies_and_seconds(levels, times, expected):
    assert levels("flood", copies(times)) == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"sender": ""},
        {"sender": "0"},
        {"sender": 0},
        {"mode": 7},
        {"mode": 9},
        {"pool": 1},
        {"count": 2},
        {"text": "好耶₍₂₎"},
        {"kind": "comment"},
    ],
)
def test_these_are_never_a_flood(levels, fields):
    assert levels("flood", copies(range(6), **fields)) == [0] * 6


def test_a_merge_mark_typed_in_live_chat_is_no_way_round(levels):
    assert levels("flood", copies(range(3), "好耶[x2]", kind="live")) == [0, 3, 2]


def test_a_stream_remembers_across_requests_and_counts_an_id_once(levels, stream):
    first, second, third = copies([0, 1, 2])
    assert levels("flood", [first, second], stream) == [0, 3]
    assert levels("flood", [first, second, second], stream) == [0, 3, 3]
    assert levels("flood", [third], stream) == [2]
    assert levels("flood", [third], stream + "-other") == [0]


def test_live_lines_without_a_time_are_timed_on_arrival(levels, stream):
    assert [levels("flood", [Item("好耶", kind="live", sender="a")], stream) for _ in range(3)] == [
        [0],
        [3],
        [2],
    ]


def test_memory_is_bounded():
    streams = Streams(most_streams=2, most_lines=100, most_lines_each=3)
    for name in "abc":
        with streams.using(name, lambda: Stream(repeats_by_id=True)) as stream:
            stream.see([Line(item, "好耶") for item in copies(range(10))], None)
    assert [post.time for post in stream.repeated(["好耶"])["好耶"]] == [7, 8, 9]
    with streams.using("a", lambda: Stream(repeats_by_id=True)) as forgotten:
        assert len(forgotten) == 0


def test_a_crowd_moves_junk_to_the_strict_level(levels):
    assert levels("junk", crowd(WISH, size=2))[0] in (1, 2)
    assert levels("junk", crowd(WISH)) == [3] * 8
    assert levels("junk", [*crowd(WISH), Item(WISH + "！", time=999, sender="late")])[-1] == 3


def test_a_crowd_is_many_people_at_one_time(levels):
    assert 3 not in levels("junk", crowd(WISH, gap=60))
    assert 3 not in levels("junk", copies(range(8), WISH))
    assert levels("junk", copies(range(8), WISH, sender="0")) == [3] * 8


@pytest.mark.parametrize("merged", [Item(WISH, count=40), Item(f"₍₄₀₎{WISH}", time=1, sender="a")])
def test_a_merged_line_is_a_crowd(levels, merged):
    assert levels("junk", [merged]) == [3]


@pytest.mark.parametrize(
    ("text", "category"), [("第一", "junk"), ("前排", "junk"), ("2024.1.1", "junk"), ("nmsl", "abuse")]
)
def test_check_ins_and_insults_get_no_pardon(levels, text, category):
    assert levels(category, crowd(text)) == [1] * 8


@pytest.mark.parametrize(
    ("text", "is_ritual"),
    [
        ("合影", True),
        ("(゜-゜)つロ 干杯~", True),
        ("(╯°□°）╯︵ ┻━┻", True),
        ("抽我抽我", False),
        ("我来当分母了", False),
        ("参与红包，主播大气", False),
        ("把这句话发到五个视频里就会有好运", False),
        ("小火车开走了，传下去", False),
        ("▃▆█▇▄▖", False),
        ("ጿ ኈ ቼ ዽ", False),
    ],
)
def test_lottery_entries_and_chains_get_no_pardon(text, is_ritual):
    lines = [Line(item, normalise(text)) for item in crowd(text)]
    request = Request(Settings(), Context(), Policy(Settings()), NO_RULES, Timeouts())
    pardoned = [line for line, found in RepetitionDetector().detect(lines, request) if found.in_crowd]
    assert pardoned == (lines if is_ritual else [])


def test_bare_text_from_the_page_shares_its_streams_pardon(levels, stream):
    levels("junk", crowd(WISH), stream)
    assert levels("junk", [Item(WISH)], stream) == [3]
    assert levels("junk", [Item(WISH)]) != [3]


def test_art_is_no_junk_but_can_insult(levels):
    assert levels("junk", [Item("2024.1.1", mode=7)]) == [0]
    assert levels("abuse", [Item("nmsl", mode=7), Item("var nmsl = 1", mode=8)]) == [1, 0]


def test_bottom_lines_cover_unless_they_are_subtitles(levels):
    lyrics = [
        Item(text, time=5 * n, mode=4, sender="fan")
        for n, text in enumerate(["春风", "夏雨", "秋叶", "冬雪"])
    ]
    others = [
        Item("挡住了", time=6, mode=4, sender="b"),
        Item("很久以后", time=300, mode=4, sender="fan"),
        Item("没有时间", mode=4),
        Item("字幕池", time=7, mode=4, pool=1),
        Item("合并过", time=8, mode=4, count=3),
    ]
    assert levels("cover", lyrics + others) == [0, 0, 0, 0, 1, 1, 1, 0, 0]


def test_only_a_few_top_lines_show_at_once(levels):
    top = [Item(f"置顶{n}", time=time, mode=5, sender=f"s{n}") for n, time in enumerate([0, 1, 2, 3, 4, 5])]
    assert levels("cover", top) == [0, 0, 0, 2, 2, 0]


def test_stretched_repetition_covers(levels):
    items = [
        Item("啊" * 30),
        Item("好耶" * 12),
        Item("哈哈哈哈哈"),
        Item("啊" * 30, mode=7),
        Item("啊" * 30, kind="comment"),
    ]
    assert levels("cover", items) == [2, 2, 0, 0, 0]


def test_a_chant_is_thinned_at_the_strict_level(levels):
    assert levels("cover", crowd("好耶", size=6)) == [0, 0, 0, 3, 3, 3]


@pytest.fixture
def judge_file(pipeline, data_dir):
    return lambda name: pipeline.judge(
        file_items((data_dir / "bilibili/xml" / name).read_bytes(), name), Settings()
    )


def test_the_group_photo_stays(judge_file):
    photo = [verdict for verdict in judge_file("biliass-31973115923.xml") if verdict.item.text == "合影"]
    everyone = {verdict.item.sender for verdict in photo}
    assert len(everyone) > 1300
    assert {verdict.item.sender for verdict in photo if not verdict.hide} == everyone


def test_real_floods_go(judge_file):
    earlier, floods = {}, []
    for verdict in sorted(judge_file("biliass-1176840.xml"), key=lambda verdict: verdict.item.time):
        item = verdict.item
        times = earlier.setdefault((item.sender, item.text), [])
        if not item.is_art and sum(item.time - time <= 10 for time in times) >= 2:
            floods.append(verdict.hide)
        times.append(item.time)
    assert len(floods) > 100
    assert all(floods)


def test_a_recording_without_senders_has_no_floods(judge_file):
    verdicts = judge_file("live2020-BV1Tg4y187aL-p3.xml")
    assert len(verdicts) == 2496
    assert not any(found.category == "flood" for verdict in verdicts for found in verdict.findings)
