"""The few words and whole lines that need no model. Anything with an innocent use belongs to the model."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, starmap

import ahocorasick

from localguard.core.categories import GENTLE
from localguard.core.finding import Finding, Line
from localguard.detectors.base import Detection, Detections, Detector, Request
from localguard.text.normalisation import original_spans, own_words
from localguard.text.spans import Span, merge_spans

_ENTRIES = {
    "abuse": "nmsl 死妈玩意 死妈东西 操你妈 肏你妈 草你妈 艹你妈 婊子养的 狗娘养的 支那猪",
    "ad": "互粉互 互赞互 互关互 刷单兼职 兼职日结 日结兼职",
}

# "X is an idiot" is a joke about oneself or a character as often as not, unless X can only be a real person.
_REAL_PEOPLE = "up up主 阿婆主 博主 楼主 楼上 楼上的"
_LINKS = "是 是个 就是 就是个 真是 真是个 真 这个"
_SLURS = "傻逼 傻b 傻比 煞笔 沙比 shabi sb 脑残 智障 弱智 畜生 杂种 贱人"
_ENTRIES["abuse"] += "".join(
    f" {who}{link}{slur}" for who, link, slur in product(_REAL_PEOPLE.split(), _LINKS.split(), _SLURS.split())
)

_YEAR = r"20[1-3]\d"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = (
    rf"{_YEAR}[./,\- 年]{_MONTH}[./,\- 月]{_DAY}[日号]?(?:[ ,]?\d\d?:\d\d(?::\d\d)?)?"
    rf"|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d"
)
_ARRIVAL = "打卡|签到|报到|留名|到此一游|(?:前来)?考古"
_CHECK_IN = re.compile(
    rf"(?:(?:{_DATE}),?(?:{_ARRIVAL}|路过|留念)?|(?:{_YEAR}年?,?|[二三四五n\d]刷)?(?:{_ARRIVAL})"
    r"|第一|前排(?:围观|占座)?|抢?沙发|火钳刘明|火前留名)[!~。.]*"
)
# Reads the original text: normalisation drops the space that ends a name.
_ONLY_MENTIONS = re.compile(r"(?:\s*+[@＠][^\s@＠，。！？,!?\[]{1,30}+)++\s*")


def _automaton() -> ahocorasick.Automaton:
    automaton = ahocorasick.Automaton()
    for category, words in _ENTRIES.items():
        for word in words.split():
            automaton.add_word(word, (category, len(word)))
    automaton.make_automaton()
    return automaton


_WORDS = _automaton()


class LexiconDetector(Detector):
    name = "lexicon"
    categories = ("abuse", "ad", "junk")

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        found: dict[int, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
        for index, category, span in matches([line.normalised for line in lines]):
            found[index][category] += original_spans(lines[index].item.text, lines[index].item.kind, [span])
        for index, line in enumerate(lines):
            if line.item.kind == "comment" and (words := _only_mentions(line.item.text)):
                found[index]["junk"].append(words)
        return [
            (lines[index], Detection(tuple(starmap(_finding, own.items())))) for index, own in found.items()
        ]


def matches(texts: Sequence[str]) -> Iterator[tuple[int, str, Span]]:
    """Each match's text, category and span. Takes normalised texts."""
    for index, text in enumerate(texts):
        if _CHECK_IN.fullmatch(text):
            yield index, "junk", (0, len(text))
        for last, (category, length) in _WORDS.iter(text):
            yield index, category, (last + 1 - length, last + 1)


def _only_mentions(comment: str) -> Span | None:
    words = own_words(comment, "comment")
    return words if _ONLY_MENTIONS.fullmatch(comment, *words) else None


def _finding(category: str, spans: list[Span]) -> Finding:
    return Finding(category, GENTLE, "lexicon", merge_spans(spans))
