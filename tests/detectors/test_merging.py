"""`repeat` and `density`. No model takes part: a line is hidden here by the lexicon or by a rule."""

import copy
import uuid
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.context import Context
from localguard.core.finding import Line
from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.core.settings import Settings
from localguard.detectors.base import PENDING, Detector
from localguard.detectors.merging.density import CAPS, SECONDS_ON_SCREEN
from localguard.detectors.merging.screen import Screen
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.text.variants import variant_keys


@pytest.fixture(scope="module")
def modelless(pipeline):
    own = copy.copy(pipeline)
    own.detectors = [each for each in pipeline.detectors if not each.model]
    return own


@pytest.fixture(scope="module")
def judge(modelless):
    def verdicts(items, stream=None, rules=NO_RULES, viewer=None, **levels):
        settings = Settings(levels=DEFAULT_LEVELS | levels)
        return modelless.judge(items, settings, Context(stream, viewer=viewer, merge=True), rules=rules)

    return verdicts


@pytest.fixture
def stream():
    return uuid.uuid4().hex


def lines(texts, gap=1, **fields):
    return [
        Item(text, **{"id": number, "time": number * gap, "sender": f"s{number}", **fields})
        for number, text in enumerate(texts)
    ]


def outline(verdicts):
    """A shown line's count, `>id` for a copy, and `-` for what is hidden otherwise."""
    return " ".join(
        f">{each.merged_into}" if each.merged_count else "-" if each.hide else str(each.count)
        for each in verdicts
    )


def rule(kind, pattern, action="block"):
    return RuleSet([Rule(kind, pattern, action, id=1)])


def distinct(number, length=8):
    return "".join(chr(0x4E00 + (number * 131 + place * 977) % 20000) for place in range(length))


def test_copies_become_the_earliest_line_with_their_count(judge):
    first, other, second = judge(lines(["好耶", "真好看", "好耶！"])[::-1])[::-1]
    assert (first.hide, first.as_json()["count"], "count" in other.as_json()) == (False, 2, False)
    assert second.as_json().items() >= {"hide": True, "merged_into": 0, "merged_count": 2}.items()
    assert second.as_json()["findings"] == [
        {"category": "repeat", "level": 2, "source": "repeat", "spans": ()}
    ]


def test_nothing_merges_unasked_switched_off_or_paused(modelless):
    items, asked = lines(["好耶"] * 3), Context(merge=True)
    for settings, context in (
        (Settings(), Context()),
        (Settings(enabled=False), asked),
        (Settings(levels={"repeat": 0}), asked),
        (Settings(surfaces={"danmaku": {"repeat": 0}}), asked),
    ):
        verdicts = modelless.judge(items, settings, context)
        assert (outline(verdicts), any(each.findings for each in verdicts)) == ("1 1 1", False)


def test_the_window_starts_at_the_line_that_is_shown(judge):
    assert outline(judge(lines(["好耶"] * 5, gap=10))) == "3 >0 >0 2 >3"
    assert outline(judge(lines(["好耶"] * 5, gap=10, kind="live"))) == "2 >0 2 >2 1"


def test_the_levels_go_from_a_chants_first_few_to_near_variants(judge):
    items = [*lines(["好可爱"] * 5), Item("太可爱了", id=5, time=50)]
    assert outline(judge(items, repeat=1)) == "1 1 3 >2 >2 1"
    assert outline(judge(items, repeat=2)) == "5 >0 >0 >0 >0 1"
    strict = judge(items, repeat=3)
    assert outline(strict) == "6 >0 >0 >0 >0 >0"
    assert [each.findings[0].level for each in strict[1:]] == [2, 2, 1, 1, 3]


def test_hidden_lines_are_neither_counted_nor_shown(judge):
    assert outline(judge(lines(["nmsl"] * 3))) == "- - -"
    assert outline(judge(lines(["好耶"] * 4), rules=rule("sender", "s0"))) == "- 3 >1 >1"
    assert outline(judge(lines(["好耶"] * 5, sender="a"))) == "2 >0 - - -"


def test_the_strict_cover_level_drops_no_copy_that_merging_counts(judge):
    assert outline(judge(lines(["好耶"] * 5), cover=3)) == "5 >0 >0 >0 >0"


@pytest.mark.parametrize("fields", [{"mode": 7}, {"pool": 1}, {"kind": "comment"}])
def test_art_and_comments_are_left_alone(judge, fields):
    assert outline(judge(lines(["好耶"] * 3, **fields))) == "1 1 1"


def test_fan_subtitles_own_and_allowed_lines_are_left_alone(judge):
    assert (
        outline(judge(lines(["春风", "夏雨", "秋叶", "冬雪", "春风"], mode=4, sender="fan"))) == "1 1 1 1 1"
    )
    items = lines(["好耶"] * 3)
    assert outline(judge(items, rules=rule("sender", "s1", "allow"))) == "2 1 >0"
    items[0].sender = "83dcefb7"
    assert outline(judge(items, viewer="1")) == "1 2 >1"


def test_pinned_slogans_are_no_subtitles(judge):
    slogans = ["春风", "夏雨", "秋叶", "冬雪"]
    chanters = [item for who in "abcd" for item in lines(slogans, mode=5, sender=who)]
    assert [each.count for each in judge(chanters) if not each.hide] == [4] * 4
    shouted = lines([*slogans, "好耶", "好耶！", "好耶~~"], mode=5, sender="fan")
    assert outline(judge(shouted)) == "1 1 1 1 3 >4 >4"


def test_pakkus_counts_are_counted_once(judge):
    assert outline(judge(lines(["₍₅₎好耶", "好耶[x3]", "好耶", "₍₄₎合影"]))) == "9 >0 >0 1"
    assert outline(judge(lines(["好耶[x30]", "好耶"], kind="live"))) == "2 >0"


def test_a_live_copy_tells_the_new_total_and_counts_once(judge, stream):
    first, second, third = lines(["好耶"] * 3, kind="live")
    assert outline(judge([first], stream)) == "1"
    totals = [judge([item], stream)[0] for item in (second, third, second)]
    assert [(each.merged_into, each.merged_count) for each in totals] == [(0, 2), (0, 3), (0, 3)]
    assert outline(judge([first, second, third], stream)) == "3 >0 >0"
    assert outline(judge([third], stream + "-other")) == "1"


def test_no_copy_goes_into_a_line_that_a_change_has_hidden(judge, stream):
    items, blocked = lines(["好耶"] * 4, kind="live"), rule("user", "s0")
    judge(items[:3], stream)
    assert outline(judge(items[3:], stream, blocked)) == "1"
    assert outline(judge(items, stream, blocked)) == "- >3 >3 3"


def test_a_line_that_turns_out_to_be_the_viewers_leaves_the_count(judge, stream):
    items = [replace(item, sender=item.id + 1) for item in lines(["好耶"] * 3, kind="live")]
    assert outline(judge(items, stream)) == "3 >0 >0"
    assert outline(judge(items, stream, viewer="2")) == "2 1 >0"
    assert outline(judge(items, stream, viewer="1")) == "1 2 >1"


def test_a_pending_line_is_counted_when_it_is_settled(modelless, judge, stream):
    class Late(Detector):
        name = "late"

        def detect(self, lines, request):
            return [(line, PENDING) for line in lines]

    hurried, items = copy.copy(modelless), lines(["好耶"] * 2, kind="live")
    hurried.detectors = [Late(), *modelless.detectors]
    assert outline(hurried.judge(items, Settings(), Context(stream, merge=True))) == "1 1"
    assert outline(judge(items, stream)) == "2 >0"


def test_lines_without_an_id_merge_within_their_request(judge, stream):
    first, second = judge(lines(["好耶"] * 2, id=None), stream)
    assert (first.count, second.as_json()["merged_into"], second.merged_count) == (2, None, 2)
    assert outline(judge([Item("好耶", time=2, id="a")], stream)) == "1"
    assert outline(judge([Item("好耶", time=3)], stream)) == ">a"


def test_lines_without_a_time_are_one_moment_or_timed_on_arrival(judge, stream):
    assert [outline(judge(lines(["好耶"] * 2, time=None), stream)) for _ in range(2)] == ["2 >0"] * 2
    assert [outline(judge([Item("好耶", id, "live")], stream)) for id in "ab"] == ["1", ">a"]


chatter = st.lists(
    st.tuples(
        st.sampled_from(["好耶", "好耶！", "₍₃₎好耶", "哈哈", "hhh", "nmsl", "好可爱", "太可爱了", "好看？"]),
        st.integers(0, 90),
        st.sampled_from("abcdef"),
    ),
    max_size=40,
).map(lambda rows: [Item(text, n, time=at, sender=who) for n, (text, at, who) in enumerate(rows)])


@given(chatter, st.integers(1, 3), st.integers(1, 40))
def test_counts_add_up_in_any_order_and_any_requests(judge, items, level, size):
    stream, counts, expected = uuid.uuid4().hex, {}, Counter()
    for start in range(0, len(items), size):
        verdicts = judge(items[start : start + size], stream, repeat=level)
        counts |= {each.item.id: max(each.count, each.item.people) for each in verdicts if not each.hide}
        for each in verdicts:
            if each.merged_count:
                assert each.merged_into in counts
                counts[each.merged_into] = each.merged_count
            if each.merged_count or not each.hide:
                expected[each.merged_into if each.merged_count else each.item.id] += each.item.people
    assert counts == expected


@given(chatter)
def test_a_findings_level_is_the_lowest_that_hides(judge, items):
    strict = judge(items, repeat=3)
    for level in (1, 2):
        foreseen = [
            any(f.category == "repeat" and f.level <= level for f in each.findings) for each in strict
        ]
        assert [bool(each.merged_count) for each in judge(items, repeat=level)] == foreseen


def test_a_screens_memory_is_bounded():
    screen = Screen("live", 3)

    def place(number, time):
        return screen.place(Line(Item(""), distinct(number)), variant_keys(distinct(number)), time)

    for number in range(200):
        screen.placements[number] = place(number, number / 100)
        screen.keep_newest(40)
    assert len(screen.placements) == len(screen) <= 40
    assert [place(number, 2)[1] for number in (0, 199)] == [0, 2]


@pytest.mark.parametrize("level", CAPS)
@pytest.mark.parametrize("kind", ["danmaku", "live"])
def test_density_caps_the_lines_on_screen(judge, stream, level, kind):
    items = lines([distinct(number, 16) for number in range(400)], gap=0.05, kind=kind)
    assert not any(each.hide for each in judge(items))
    verdicts = [
        each for at in range(0, 400, 20) for each in judge(items[at : at + 20], stream, density=level)
    ]
    times = [each.item.time for each in verdicts if not each.hide]
    assert max(sum(0 <= other - at <= SECONDS_ON_SCREEN for other in times) for at in times) == CAPS[level]


def test_density_keeps_the_telling_the_liked_and_the_highly_merged(judge):
    items = lines([*map(distinct, range(20)), "好", "妙", "绝", *["合影"] * 6, "呃", "呃"], time=1)
    items[20].likes, items[21].high_liked, items[19].text = 50, True, distinct(19, 16)
    verdicts = judge(items, density=3)
    assert outline(verdicts[19:]) == "1 1 1 - 6 >23 >23 >23 >23 >23 - -"
    assert [each.findings[0].category for each in verdicts[-2:]] == ["density"] * 2
    assert sum(not each.hide for each in verdicts) == CAPS[3]


def test_a_crowded_room_shows_a_chant_once_enough_people_say_it(judge, stream):
    items = lines([*map(distinct, range(10)), *["好"] * 8], gap=0.1, kind="live")
    shown = outline(each for item in items for each in judge([item], stream, density=3)).split()[10:]
    first = shown.index("1")
    assert 0 < first < 5
    assert shown == ["-"] * first + ["1"] + [f">{10 + first}"] * (7 - first)
