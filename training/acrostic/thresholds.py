"""Fits the thresholds by which a hidden message hides its poem."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.acrostic.messages import fixed_messages
from localguard.detectors.acrostic.reader import HARMS, AcrosticThresholds, Bars, harm_log_odds
from localguard.detectors.acrostic.shapes import Poem, find_poems
from localguard.detectors.spam.scorer import SpamScorer
from training.acrostic.material import Part
from training.acrostic.typed import as_typed

# By level, the share of harmless messages, and of texts without a message, that may be hidden.
_MESSAGE_BUDGETS = (0.008, 0.025, 0.06)
_POEM_BUDGETS = (0.0002, 0.0006, 0.002)
_SHARES = {"abuse": 0.55, "ad": 0.3, "lewd": 0.15}
_MOST_TEXTS = 12_000


def fit_thresholds(part: Part, spam: SpamScorer) -> AcrosticThresholds:
    """The small model never saw these messages or poems."""
    tagged = _bars(
        harm_log_odds([row.text for row in part.written_phrases if row.harmless], spam), _MESSAGE_BUDGETS
    )
    rng = random.Random(0)
    texts = [find_poems(as_typed(poem, rng), "comment") for poem in part.poems[:_MOST_TEXTS]]
    texts += [find_poems(row.text, row.kind) for row in part.prose[:_MOST_TEXTS]]
    untagged = np.maximum(tagged, _bars(_worst_messages(texts, spam), _POEM_BUDGETS))
    return AcrosticThresholds(tagged=_named(tagged), untagged=_named(untagged))


def _worst_messages(texts: Sequence[Sequence[Poem]], spam: SpamScorer) -> NDArray[np.float64]:
    by_text = [messages for poems in texts if (messages := fixed_messages(poems))]
    log_odds = harm_log_odds([message.words for messages in by_text for message in messages], spam)
    return np.maximum.reduceat(log_odds, np.cumsum([0, *map(len, by_text[:-1])]))


def _bars(harmless: NDArray[np.float64], budgets: Sequence[float]) -> NDArray[np.float64]:
    """[harms, levels]."""
    return np.array(
        [
            np.quantile(harmless[:, column].clip(max=12), 1 - _SHARES[harm] * np.array(budgets))
            for column, harm in enumerate(HARMS)
        ]
    )


def _named(bars: NDArray[np.float64]) -> Bars:
    return {harm: tuple(row.round(3)) for harm, row in zip(HARMS, bars, strict=True)}
