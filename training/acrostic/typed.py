"""A poem as somebody might type it into a comment."""

import random

import opencc

from localguard.detectors.acrostic.shapes import Poem

_SEPARATORS = (
    ("，", "。"),
    ("，", "。\n"),
    ("\n",),
    (" ",),
    (",",),
    ("，",),
    ("/",),
    ("；", "！"),
    ("~",),
    ("\u3000",),
)
_OPENINGS = ("送你一首诗：", "看完有感，赋诗一首\n", "给大家写了一首小诗，请仔细看：", "有感 ", "《无题》\n")
_EMOTES = ("[doge]", "[笑哭]", "[妙啊]", "😄", " 233")
_TRADITIONAL = opencc.OpenCC("s2t")


def as_typed(poem: Poem, rng: random.Random) -> str:
    separators = rng.choice(_SEPARATORS)
    text = "".join(
        line + separators[number % len(separators)] for number, line in enumerate(poem.lines)
    ).strip()
    if rng.random() < 0.1:
        text = _TRADITIONAL.convert(text)
    return rng.choice(_OPENINGS) * (rng.random() < 0.2) + text + rng.choice(_EMOTES) * (rng.random() < 0.2)
