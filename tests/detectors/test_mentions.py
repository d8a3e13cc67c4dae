"""Finding protected names, and cutting a text for the opinion model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localguard.core.resources import MODELS
from localguard.detectors.opinion.mentions import Names
from localguard.detectors.opinion.passages import LONGEST, NAME, passages, spell
from localguard.inference.tokenizer import Tokenizer
from localguard.text.normalisation import normalise


def mentioned(text, *names, kind="danmaku"):
    mentions = Names([name.split("/") for name in names]).mentions(text, kind, normalise(text, kind))
    return [[text[start:end] for start, end in spans] for spans in mentions]


@pytest.mark.parametrize(
    ("text", "name", "found"),
    [
        ("蓝莓酱来了", "蓝莓酱", ["蓝莓酱"]),
        ("藍.莓 醬来了", "蓝莓酱", ["藍.莓 醬"]),
        ("蓝莓酱来了", " 藍莓醬 ", ["蓝莓酱"]),
        ("😀ＴＩＭ来了", "Tim", ["ＴＩＭ"]),
        ("AdaLane and ada  lane", "Ada Lane", ["AdaLane", "ada  lane"]),
        ("莓莓就是蓝莓酱", "蓝莓酱/莓莓/蓝莓", ["莓莓", "蓝莓酱"]),
        ("RX3比0", "RX", ["RX"]),
        ("C++真难", "c++", ["C++"]),
    ],
)
def test_a_name_is_found_however_it_is_typed(text, name, found):
    assert mentioned(text, name) == [found]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("what time is it", "Tim"),
        ("a victim", "Tim"),
        ("S12", "S1"),
        ("难看[蓝莓酱_哭]", "蓝莓酱"),
        ("随便", " "),
    ],
)
def test_what_only_holds_its_letters_is_no_mention(text, name):
    assert mentioned(text, name) == []


def test_the_person_replied_to_is_not_mentioned():
    assert mentioned("回复 @蓝莓酱 :太难看了", "蓝莓酱", kind="comment") == []


def test_each_name_has_its_own_mentions():
    assert mentioned("阿青不如小白，阿青啊", "阿青", "小白", "别人") == [["阿青", "阿青"], ["小白"]]


def test_only_a_protected_name_is_masked():
    assert spell(f"{NAME}和藍莓醬", [(2, 5)]) == (f"a和{NAME}", [(0, 1), (1, 2), (2, 5)])


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(MODELS / "opinions")


def test_a_long_text_is_cut_between_sentences(tokenizer):
    text = "这一段的配乐，我觉得比上一集的要好很多。" * 30
    assert {text[passage.spans[-1][1] - 1] for passage in passages(tokenizer, spell(text))} == {"。"}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters() | st.sampled_from("好 a。▁\ud800ﷺ"), max_size=150))
def test_pieces_lie_in_the_text_in_order(tokenizer, text):
    cut = list(passages(tokenizer, spell(text)))
    spans = [span for passage in cut for span in passage.spans]
    assert all(len(passage.tokens) - 2 == len(passage.spans) <= LONGEST for passage in cut)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert [start for start, _ in spans] == sorted(start for start, _ in spans)
