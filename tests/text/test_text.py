import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, merged_count, normalise, original_spans

AWKWARD = st.text(st.sampled_from("傻逼個a bＳ.*·\u200b\u2006\0\ud800ﷺ㍿é👍🏻[x2]₍₂₎↑回复@:"), max_size=30)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("腦殘東西", "脑残东西"),
        ("ＮＭＳＬ", "nmsl"),
        ("n m s l", "nmsl"),
        ("n.m.s.l", "nmsl"),
        ("ⓢⓑ", "sb"),
        ("🆂🅱", "sb"),
        ("ѕВ", "sb"),
        ("shǎbī", "shabi"),
        ("脑\u200b残\ufe0f", "脑残"),
        ("脑\u3164残", "脑残"),
        ("脑\u0336残\u0336", "脑残"),
        (" 脑  残 ", "脑残"),
        ("脑*残", "脑残"),
        ("脑丶残", "脑残"),
        ("傻-b", "傻b"),
        ("1️⃣元", "1元"),
        ("啊" * 50, "啊" * 6),
    ],
)
def test_disguises_fold_to_the_plain_spelling(written, plain):
    assert normalise(written) == plain


@pytest.mark.parametrize(
    "text", ["this is fine", "2023.5.1", "真是个**啊", "好耶[doge]", "ありがとう", "안녕", "↑↑↓↓"]
)
def test_what_carries_meaning_is_kept(text):
    assert normalise(text) == text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("₍₁₂₎合影", 12),
        ("合影₍₁₂₎", 12),
        ("[x3]合影", 3),
        ("合影 [x3]", 3),
        ("↑合影", 1),
        ("₍₇₎↓合影", 7),
        ("↓合影[x20]", 20),
    ],
)
def test_pakku_marks_are_counted_and_not_judged(text, count):
    assert (normalise(text), merged_count(text)) == ("合影", count)


@pytest.mark.parametrize("prefix", ["回复 @脑残 粉 :", "回复@脑残：", "回复 @a : "])
def test_the_name_replied_to_is_not_the_senders_word(prefix):
    assert normalise(prefix + "说得对[支持]", "comment") == "说得对[支持]"


def test_spans_count_code_points_of_the_original():
    text = "₍₂₎😀㍿你 腦\u200b.殘啊"
    start = normalise(text).index("脑残")
    ((first, last),) = original_spans(text, "danmaku", [(start, start + 2)])
    assert text[first:last] == "腦\u200b.殘"


def test_only_the_first_10000_characters_are_judged():
    assert normalise("一二" * 5000 + "脑残") == "一二" * 5000
    assert len(normalise("ﷺ" * 2000)) == MAX_JUDGED_CHARACTERS


@given(AWKWARD | st.text(), st.sampled_from(["danmaku", "comment"]))
def test_every_normalised_character_points_at_its_origin(text, kind):
    normalised = normalise(text, kind)
    assert "\0" not in normalised
    for index, character in enumerate(normalised):
        ((first, last),) = original_spans(text, kind, [(index, index + 1)])
        assert last == first + 1
        assert character == " " or character in normalise(text[first])
