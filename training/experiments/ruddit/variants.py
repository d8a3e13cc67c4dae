"""The paper's four versions of the set. The two lists of words are this project's, and model-written."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from training.offense.sets import Example

_IDENTITY = re.compile(
    r"\b(?:(?:wo)?m[ae]n|(?:fe)?males?|girls?|boys?|trans(?:gender(?:ed)?|sexuals?)?|cis(?:gender)?|non-?binary"
    r"|gays?|lesbians?|queers?|lgbtq?|straights?|(?:homo|hetero|bi|a)sexuals?|blacks?|whites?|caucasians?"
    r"|(?:afric|americ|asi|europe|mexic|indi|russi|canadi|germ)ans?|arabs?|hispanics?|latin[oax]s?|chinese|japanese"
    r"|immigrants?|refugees?|muslims?|islam(?:ic)?|jews?|jewish|christians?|catholics?|protestants?|hindus?"
    r"|buddhists?|sikhs?|atheists?|disabled|autistic|blind|deaf|elderly)\b",
    re.IGNORECASE,
)
_SWEARING = re.compile(
    r"fuck|shit|bitch|\b(?:f\*+c?k\w*|fck\w*|wtf|stfu|gtfo|(?:god)?dam[nm]\w*|hell|crap\w*|piss\w*|cunts?|twats?"
    r"|(?:dumb|jack|bad|smart)?ass(?:es|holes?|hats?)?|arse\w*|dick(?:s|heads?)?|cock(?:s|suckers?)?|puss(?:y|ies)"
    r"|pricks?|bastards?|douche\w*|wank\w*|bollocks|sluts?|whores?|tits?|fag(?:got)?s?|nigg(?:er|a)s?|retard(?:s|ed)?)\b",
    re.IGNORECASE,
)
VARIANTS: dict[str, Callable[[Iterable[Example]], list[Example]]] = {
    "full": list,
    "identity masked": lambda lines: [
        replace(each, text=_IDENTITY.sub("[group]", each.text)) for each in lines
    ],
    "no swearing": lambda lines: [each for each in lines if not _SWEARING.search(each.text)],
    "reduced range": lambda lines: [each for each in lines if abs(each.severity) <= 0.5],
}
