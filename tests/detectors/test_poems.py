"""Finding poems in a text, and decoding tags. No model is involved."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localguard.detectors.acrostic.shapes import find_poems
from localguard.detectors.acrostic.tagger import fixed_sequences
from localguard.detectors.acrostic.tags import FORBIDDEN, STATES, TAGS, allowed_steps, viterbi
from localguard.text.normalisation import fold_characters

LINES = ("春风过小桥", "流水绕人家", "远树含烟碧", "归鸦带晚霞")


def lines_of(text, kind="comment"):
    return [poem.lines for poem in find_poems(text, kind)]


def test_the_five_forms():
    (poem,) = find_poems("，".join(LINES), "comment")
    assert fixed_sequences(poem) == {
        "head": "春流远归",
        "tail": "桥家碧霞",
        "middle": "过绕含带",
        "diagonal": "春水含晚",
        "corner": "春桥归霞",
    }


@pytest.mark.parametrize(
    "text",
    [
        *(mark.join(LINES) for mark in ("，", "。\r\n", " ", "\u3000", "/", "~~", "：", "😄", "[笑哭]")),
        "春風過小橋，流水繞人家。遠樹含煙碧，歸鴉帶晚霞。",
        "看完有感，写了一首小诗：" + "\n".join(LINES) + "[doge]",
        "送你一首诗 " + "，".join(LINES),
        "《小桥》" + "，".join(LINES),
        "送你一首诗：" + "，".join(LINES),
        "回复 @某位路人甲 :" + "，".join(LINES) + "，大家怎么看",
        "\n".join(f"{number}. {line}" for number, line in enumerate(LINES, 1)),
    ],
)
def test_a_poem_is_found_as_people_type_it(text):
    assert LINES in lines_of(text)


def test_uneven_lines_have_only_heads():
    (poem,) = find_poems("生活总要继续\n日子\n快点好起来吧\n乐一乐", "comment")
    assert fixed_sequences(poem) == {"head": "生日快乐"}


def test_letters_inside_a_line_do_not_split_it():
    (poem,) = find_poems("生在2000年，日更的up主，快回来吧，乐坏大家", "comment")
    assert fixed_sequences(poem) == {"head": "生日快乐"}


def test_a_long_text_is_read_in_windows_that_leave_no_line_out():
    lines = [chr(0x4E00 + number) * (2 + number % 3) for number in range(40)]
    assert {line for poem in lines_of("，".join(lines)) for line in poem} == set(map(fold_characters, lines))


@pytest.mark.parametrize(
    "text",
    [
        "哈哈哈哈哈哈哈哈哈哈哈哈",
        "这个真好看，下一集什么时候出",
        "好，很好，非常好",
        "a,b,c,d,e,f,g",
        "前方高能 " * 6,
        "好 看 到 爆 炸 了 啊",
        "今日は天気が良いので公園を散歩した",
    ],
)
def test_ordinary_lines_hold_no_poem(text):
    assert lines_of(text, "danmaku") == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*LINES, "風", "\uf900", "，", " ", "\n", "[笑]", "[", "a", "\ud800", "😄", "₍₂₎"])
    )
)
def test_every_character_of_a_poem_leads_back_to_the_text(pieces):
    text = "".join(pieces)
    for poem in find_poems(text, "danmaku"):
        positions = poem.in_text(range(len(poem.characters)))
        assert fold_characters("".join(text[position] for position in positions)) == poem.characters


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_the_best_of_all_messages(seed):
    rng, length = np.random.default_rng(seed), 6
    emissions = rng.normal(size=(length, TAGS)).astype(np.float32)
    emissions[rng.choice(length, seed % 4, replace=False), 1:] += FORBIDDEN
    transitions = np.where(allowed_steps(), rng.normal(size=(STATES, STATES)), FORBIDDEN).astype(np.float32)

    def score(positions):
        total, state, passed = 0, 0, 0
        for position in range(length):
            passed += position in positions
            following = 2 * passed - (position in positions)
            total += transitions[state, following] + emissions[position, passed * (position in positions)]
            state = following
        return total

    messages = [
        positions for size in range(2, 7) for positions in itertools.combinations(range(length), size)
    ]
    best = max(messages, key=score)
    assert viterbi(emissions, transitions.tolist()) == (
        list(best),
        pytest.approx(score(best) - score(()), abs=1e-3),
    )
