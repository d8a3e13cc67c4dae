"""A comment's links. The site draws each as its target's title, so no other detector meets the URL."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from localguard.core.categories import BALANCED, GENTLE
from localguard.core.finding import Finding, Line
from localguard.core.item import Item
from localguard.detectors.base import Detection, Detections, Detector, Request
from localguard.detectors.lexicon import LexiconDetector
from localguard.text.normalisation import normalise, own_words

_SITE_GOODS = r"(?:b23\.tv|bili2233\.cn)/(?:mall|cm)[-/]|(?:gaoneng|cm|mall)\.bilibili\.com"
_SHOPS = (
    r"(?:item|s\.click|uland|h5\.m|a\.m)\.taobao\.com|detail(?:\.m)?\.tmall\.(?:com|hk)|[me]\.tb\.cn"
    r"|(?:u|item|item\.m|union-click|coupon\.m)\.jd\.com|mobile\.yangkeduo\.com|p\.pinduoduo\.com"
)
_GOODS = re.compile(
    rf"(?<![\w.=/-])(?:(?:https?:)?//)?(?:(?P<site>{_SITE_GOODS})|{_SHOPS})(?:(?<=[-/])|(?![\w.-]))[!-~]*",
    re.ASCII | re.IGNORECASE,
)
# The site itself links words to its search, and a mention to that person's page.
_SEARCH = re.compile(r"(?:https?:)?//search\.bilibili\.com/")
_PERSON = re.compile(r"(?:https?:)?//space\.bilibili\.com/")
# Where sources are, and nothing is sold. Other short links may lead anywhere.
_SOURCE = re.compile(
    r"(?:https?:)?//(?:[\w-]+\.)*"
    r"(?:bilibili\.com|b23\.tv(?=/(?:BV|av\d|ep\d|ss\d))|wikipedia\.org|moegirl\.org\.cn|baike\.baidu\.com"
    r"|github\.com|arxiv\.org|doi\.org|gov\.cn|edu\.cn)/[!-~]*"
    # As the app shares a video.
    r"|(?<=-哔哩哔哩】 )https://b23\.tv/\w+",
    re.ASCII,
)
_URL_CHARACTERS, _MOST_URLS = 200, 10


class LinkDetector(Detector):
    name = "link"
    categories = ("ad", "rule")
    reads_findings = True

    def __init__(self, stages: Sequence[Detector]) -> None:
        self._stages = stages

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        return [
            line
            for line in lines
            if line.item.links or (line.item.kind == "comment" and "." in line.item.text)
        ]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        detections = self._without_sources(lines, request)
        detections += [(line, Detection((found,))) for line in lines if (found := self._goods(line))]
        linking = [(line, spelt) for line in lines if (spelt := _with_urls(line.item))]
        for (line, _), findings in zip(
            linking, self._judge([spelt for _, spelt in linking], request), strict=True
        ):
            detections.append((line, Detection(_on_whole(line, findings))))
        return detections

    def _without_sources(self, lines: Sequence[Line], request: Request) -> list[tuple[Line, Detection]]:
        """The models take any URL for half an ad, so beside a source only the words are judged."""
        citing = [
            (line, ads)
            for line in lines
            if (ads := tuple(each for each in line.findings if each.category == "ad"))
            and _SOURCE.search(line.item.text)
            and not any(each.source == LexiconDetector.name for each in ads)
        ]
        words = [replace(line.item, text=_SOURCE.sub(" ", line.item.text)) for line, _ in citing]
        return [
            (line, Detection(_on_whole(line, found), ads))
            for (line, ads), found in zip(citing, self._ads(words, request), strict=True)
        ]

    def _goods(self, line: Line) -> Finding | None:
        item = line.item
        written = list(_GOODS.finditer(item.text, *own_words(item.text, item.kind)))
        linked = [match for url in item.links if (match := _GOODS.match(url.strip()))]
        if not (written or linked):
            return None
        level = GENTLE if any(match["site"] for match in written + linked) else BALANCED
        return Finding("ad", level, self.name, tuple(match.span() for match in written) or line.spans())

    def _judge(self, items: Sequence[Item], request: Request) -> Iterable[list[Finding]]:
        """What a URL can add: the models' `ad`, and the viewer's rules. Its letters are no junk."""
        doubtful = [item for item in items if not all(map(_SOURCE.match, item.links))]
        ads = dict(zip(map(id, doubtful), self._ads(doubtful, request), strict=True))
        rulings = request.rules.blocks(items, time.monotonic() + request.timeouts.regexes)
        for item, ruling in zip(items, rulings, strict=True):
            yield [
                *ads.get(id(item), ()),
                *(each for each in ruling.findings if each.rule_type in ("word", "regex")),
            ]

    def _ads(self, items: Sequence[Item], request: Request) -> list[list[Finding]]:
        lines = [Line(item, normalise(item.text, item.kind)) for item in items]
        # The first stage alone takes most URLs for ads, so these few lines wait for the second.
        unhurried = replace(request, timeouts=request.timeouts._replace(transformers=math.inf))
        for stage in self._stages:
            if passed := stage.gate(lines, unhurried):
                for line, detection in stage.detect(passed, unhurried):
                    detection.add_to(line)
        return [
            [each._replace(source=self.name) for each in line.findings if each.category == "ad"]
            for line in lines
        ]


def _on_whole(line: Line, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """They were found in another text, so they mark all of this one."""
    return tuple(each._replace(spans=line.spans(), explained_by=None) for each in findings)


def _with_urls(item: Item) -> Item | None:
    """The item as its sender typed it, as nearly as can be told. None if it shows all of its URLs."""
    urls = [
        url[:_URL_CHARACTERS]
        for url in dict.fromkeys(item.links)
        if url not in item.text and not _SEARCH.match(url) and not ("@" in item.text and _PERSON.match(url))
    ]
    return replace(item, text=" ".join([item.text, *urls[:_MOST_URLS]])) if urls else None
