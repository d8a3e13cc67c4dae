"""Finds sniping at a name that the viewer protects."""

import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from localguard.core.cache import LruCache
from localguard.core.item import Item
from localguard.core.verdict import Finding
from localguard.detectors.opinion.mentions import Names
from localguard.detectors.opinion.model import OpinionModel
from localguard.detectors.spam.thresholds import NO_LEVEL
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot
from localguard.inference.workers import spread
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS
from localguard.text.spans import Span, merge_spans

# A text, its kind, and for each name that it mentions, where.
_Question = tuple[str, str, tuple[tuple[Span, ...], ...]]
_Findings = tuple[Finding, ...]

_CACHED_LINES = 3000
_FEW = 4
# Each costs a run of the model, and a line with more of them is a list.
_MOST_NAMES = 6

_names = lru_cache(16)(Names)


class NegativityThresholds(BaseModel):
    # The score from which an opinion hides its line at levels 1, 2 and 3.
    chances: tuple[float, float, float]


class SnipingJudge:
    def __init__(self, folder: Path, device: Device) -> None:
        self.model = OpinionModel(folder, device)
        thresholds = NegativityThresholds.model_validate_json((folder / "thresholds.json").read_bytes())
        self._bars = thresholds.chances

    def findings(self, text: str, kind: str, mentions: Sequence[Sequence[Span]]) -> _Findings:
        chance, opinion = max(
            (self.model.sniping_at(text, kind, spans) for spans in mentions), key=lambda found: found[0]
        )
        level = NO_LEVEL - sum(chance >= bar for bar in self._bars)
        if opinion is None or level == NO_LEVEL:
            return ()
        spans = merge_spans(filter(None, (opinion.target, opinion.expression)))
        return (Finding("negativity", level, "opinion", spans, opinion=opinion),)


class NegativityDetector:
    """Asks for its model when first needed, so that it costs nothing while no name is protected."""

    def __init__(self, slot: ModelSlot[SnipingJudge]) -> None:
        self._slot = slot
        self._recent: LruCache[_Question, _Findings] = LruCache(_CACHED_LINES)

    def detect(
        self,
        items: Sequence[Item],
        normalised: Sequence[str],
        names: Sequence[Sequence[str]],
        deadline: float,
    ) -> list[_Findings | None]:
        """Takes each name together with its aliases. None for an item that there was no time for."""
        if not names and not any(item.protect for item in items):
            return [()] * len(items)
        viewers = _names(tuple(map(tuple, names)))
        questions = [_question(item, text, viewers) for item, text in zip(items, normalised, strict=True)]
        distinct = dict.fromkeys(filter(None, questions))
        answers = self._recent.recall(distinct)
        if new := [question for question in distinct if question not in answers]:
            if (judge := self._slot.get()) is None:
                return [()] * len(items)
            results = spread(
                lambda asked: judge.findings(*asked) if time.monotonic() < deadline else None,
                new,
                is_small=len(new) <= _FEW,
            )
            fresh = {asked: found for asked, found in zip(new, results, strict=True) if found is not None}
            self._recent.keep({key: fresh[key] for key in fresh if len(key[0]) <= MAX_JUDGED_CHARACTERS})
            answers |= fresh
        return [answers.get(question) if question else () for question in questions]


def _question(item: Item, normalised: str, viewers: Names) -> _Question | None:
    """Subtitles and danmaku art belong to the video, so they are spared."""
    if item.is_craft:
        return None
    mentions = viewers.mentions(item.text, item.kind, normalised)
    if item.protect:
        mentions += _names(tuple((name,) for name in item.protect)).mentions(item.text, item.kind, normalised)
    return (item.text, item.kind, tuple(dict.fromkeys(mentions))[:_MOST_NAMES]) if mentions else None
