import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from localguard.core.resources import MODELS
from localguard.inference.tokenizer import Pieces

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
def both(request):
    path = MODELS / request.param / "tokenizer.json"
    return Pieces(path), Tokenizer.from_file(str(path))


@given(st.lists(st.sampled_from(BITS) | st.text(max_size=4)).map("".join))
@example("𪚥𪚥 a▁▁b unbelievably")
def test_text_is_cut_as_it_was_in_training(both, text):
    ours, theirs = (tokenizer.encode(text) for tokenizer in both)
    assert (ours.ids, ours.offsets) == (theirs.ids, theirs.offsets)
