"""The detectors, in the order in which they run."""

from pathlib import Path

from localguard.detectors.acrostic.detector import AcrosticDetector
from localguard.detectors.authors import AuthorLevelDetector, BotDetector
from localguard.detectors.base import Detector
from localguard.detectors.lexicon import LexiconDetector
from localguard.detectors.links import LinkDetector
from localguard.detectors.merging.detector import MergingDetector
from localguard.detectors.offense.detector import OffenseDetector
from localguard.detectors.opinion.detector import OpinionDetector
from localguard.detectors.repetition.detector import RepetitionDetector
from localguard.detectors.rules import AllowRules, BlockRules
from localguard.detectors.spam.detector import SpamDetector
from localguard.inference.device import Device


def build_detectors(models: Path, device: Device) -> list[Detector]:
    spam = SpamDetector(models / "spam", device)
    offense = OffenseDetector(models / "offense", device, spam)
    return [
        # Surer than a model, so its findings come first and stand.
        LexiconDetector(),
        BotDetector(),
        # The next three run while its model does.
        spam,
        AcrosticDetector(models / "acrostic", device, spam),
        RepetitionDetector(),
        # Before the second stage, because no faster model has looked for this.
        OpinionDetector(models / "opinions", device),
        offense,
        BlockRules(),
        LinkDetector([spam, offense]),
        AuthorLevelDetector(),
        # Those that can hide a line go above this one.
        AllowRules(),
        # Last, since it counts only the lines that are shown.
        MergingDetector(),
    ]
