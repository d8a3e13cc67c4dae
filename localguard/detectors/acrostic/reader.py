"""Reads the message that a poem hides, and judges it in the poem's place."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.core.categories import GENTLE, LEARNED, NO_LEVEL
from localguard.core.finding import Finding
from localguard.detectors import lexicon
from localguard.detectors.acrostic.messages import Message, fixed_messages, tagged_messages
from localguard.detectors.acrostic.shapes import Poem
from localguard.detectors.acrostic.tagger import Tagger
from localguard.detectors.spam.scorer import Scorer
from localguard.inference.device import CPU, Device

HARMS = ("abuse", "ad", "lewd")
# By harm, the log-odds from which a message hides its poem at levels 1, 2 and 3.
Bars = dict[str, tuple[float, float, float]]


class AcrosticThresholds(BaseModel):
    tagged: Bars
    # For what merely stands at a form's positions. Any poem has five such sequences, so these are higher.
    untagged: Bars


class Acrostic(NamedTuple):
    # The finding's, or else what the tagger read: the viewer's rules are tried on it.
    message: Message | None
    finding: Finding | None


class AcrosticReader:
    def __init__(self, folder: Path, spam: Scorer, device: Device = CPU) -> None:
        self._tagger, self._spam = Tagger(folder, device), spam
        self.thresholds = AcrosticThresholds.model_validate_json((folder / "thresholds.json").read_bytes())

    def read(self, texts: Sequence[Sequence[Poem]]) -> list[Acrostic]:
        """Takes the poems found in each text."""
        tagged = tagged_messages(texts, self._tagger)
        by_tagger = self.judge([[message] if message else [] for message in tagged], self.thresholds.tagged)
        by_position = self.judge(list(map(fixed_messages, texts)), self.thresholds.untagged)
        acrostics = []
        for message, *findings in zip(tagged, by_tagger, by_position, strict=True):
            worst = min(filter(None, findings), key=lambda finding: finding.level, default=None)
            acrostics.append(Acrostic(Message(worst.message or "", worst.spans) if worst else message, worst))
        return acrostics

    def judge(self, texts: Sequence[Sequence[Message]], bars: Bars) -> list[Finding | None]:
        """For each text, the finding of its worst message."""
        words = list({message.words: None for messages in texts for message in messages})
        reached = harm_log_odds(words, self._spam)[:, :, None] >= [bars[harm] for harm in HARMS]
        level_of = dict(zip(words, (NO_LEVEL - reached.any(1).sum(1)).tolist(), strict=True))
        worst = (
            min(messages, key=lambda message: level_of[message.words], default=None) for messages in texts
        )
        return [
            finding_of(message, level_of[message.words])
            if message and level_of[message.words] < NO_LEVEL
            else None
            for message in worst
        ]


def finding_of(message: Message, level: int = GENTLE, rule: int | None = None) -> Finding:
    return Finding("acrostic", level, "acrostic", message.spans, rule, message=message.words)


def harm_log_odds(messages: Sequence[str], spam: Scorer) -> NDArray[np.float64]:
    """[messages, HARMS]."""
    log_odds = spam.log_odds(messages)
    for index, category, _ in lexicon.matches(messages):
        log_odds[index, LEARNED.index(category)] = np.inf
    return log_odds[:, [LEARNED.index(harm) for harm in HARMS]]
