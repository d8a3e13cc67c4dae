import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from localguard.core.resources import MODELS
from localguard.inference.tokenizer import Tokenizer

BITS = [
    "the",
    "ing",
    " ",
    "\u3000",
    "\x1c",
    "▁",
    "<s>",
    "难看",
    "のは",
    "한국",
    "𪚥",
    "😁",
    "Ⓐ",
    "ß",
    "12",
    "!",
]


@pytest.fixture(scope="module", params=["offense", "opinions"])
def tokenizer(request):
    return Tokenizer(MODELS / request.param)


@given(st.lists(st.sampled_from(BITS) | st.text(max_size=4)).map("".join))
@example("𪚥𪚥 a▁▁b unbelievably")
def test_every_piece_lies_in_the_text_in_order(tokenizer, text):
    ids, offsets = tokenizer.encode(text)
    assert ids == tokenizer.ids(text)
    assert len(ids) == len(offsets)
    assert all(0 <= start < end <= len(text) for start, end in offsets[1:-1])
    assert offsets[1:-1] == sorted(offsets[1:-1])


def test_a_typed_marker_is_text(tokenizer):
    first, *inner, last = tokenizer.ids("a <s></s> b")
    assert not {first, last} & set(inner)


def test_any_space_parts_words(tokenizer):
    assert tokenizer.ids("good\n\u3000day") == tokenizer.ids("good day")
