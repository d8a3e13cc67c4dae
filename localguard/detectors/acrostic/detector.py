"""Finds poems that spell an insult or an ad."""

from collections.abc import Sequence
from pathlib import Path

from localguard.core.finding import Line
from localguard.core.item import Item, Kind
from localguard.detectors.acrostic.reader import Acrostic, AcrosticReader, finding_of
from localguard.detectors.acrostic.shapes import find_poems, may_hold_poem
from localguard.detectors.base import Detection, Detections, Detector, Request, text_cache
from localguard.detectors.spam.detector import SpamDetector
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot

_CACHED_LINES = 1500
_NOTHING = Acrostic(None, None)


class AcrosticDetector(Detector):
    name = "acrostic"
    categories = ("acrostic",)
    model: ModelSlot[AcrosticReader]

    def __init__(self, folder: Path, device: Device, first_stage: SpamDetector) -> None:
        self.model = ModelSlot(
            folder, lambda at: AcrosticReader(at, first_stage.scorer, device), self.categories
        )
        self._acrostics = text_cache(_CACHED_LINES)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        """The policy pardons a poem in danmaku art or subtitles."""
        return [line for line in lines if may_hold_poem(line.item.text) and not line.item.is_art]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        """The viewer's rules block or allow a message as if it had been sent openly."""
        keys = [(line.item.text, line.item.kind) for line in lines]
        known = self._acrostics.get_all(keys, self._read)
        hiding = [
            (line, known[key].message, known[key].finding)
            for line, key in zip(lines, keys, strict=True)
            if known[key].message
        ]
        bare = [Item(message.words, kind=line.item.kind) for line, message, _ in hiding]
        detections = []
        for (line, message, finding), block, allow in zip(
            hiding, request.rules.blocks(bare), request.rules.allows(bare), strict=True
        ):
            if block.findings and request.policy.levels[line.item.kind].get("rule"):
                finding = finding_of(message, rule=block.findings[0].rule)
            if finding and not allow.findings:
                detections.append((line, Detection((finding,))))
        return detections

    def _read(self, texts: list[tuple[str, Kind]]) -> dict[tuple[str, Kind], Acrostic]:
        acrostics = dict.fromkeys(texts, _NOTHING)
        poems = {text: found for text in texts if (found := find_poems(*text))}
        if poems and (reader := self.model.get()):
            acrostics.update(zip(poems, reader.read(list(poems.values())), strict=True))
        return acrostics
