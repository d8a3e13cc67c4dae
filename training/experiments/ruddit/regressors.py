"""Trains on four fifths of a variant, and tests on the fifth that the shipped model never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from localguard.core.resources import MODELS
from localguard.detectors.offense.model import SEVERITY, OffenseModel
from training.common.encoders import freeze
from training.common.metrics import pearson
from training.data.corpus import Sources
from training.data.rows import Floats
from training.experiments.ruddit.bilstm import BiLstm
from training.experiments.ruddit.variants import VARIANTS
from training.experiments.trials import Findings, Trial
from training.offense import sets
from training.offense.fine_tuning import fine_tune
from training.offense.network import Classifier
from training.offense.sets import Example

Predict = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Regressor(Trial):
    variant: str

    def run(self, sources: Sources, work: Path) -> Findings:
        training, test = (
            VARIANTS[self.variant](sets.ruddit(sources.upstream, tested=tested)) for tested in (False, True)
        )
        spellings, truth = [each.spelling for each in test], np.array([each.severity for each in test])
        taken = {"", *spellings}
        shown = [replace(each, abuse=sets.UNKNOWN) for each in training if each.spelling not in taken]
        guesses = self.trained(shown, work)(spellings)[:, SEVERITY]
        return Findings(
            estimates={"r": pearson(truth, guesses)},
            numbers={"MSE": round(float(np.square(truth - guesses).mean()), 4), "test lines": len(test)},
        )

    def trained(self, shown: Sequence[Example], work: Path) -> Predict:
        raise NotImplementedError


@dataclass(frozen=True)
class Shipped(Regressor):
    def trained(self, shown: Sequence[Example], work: Path) -> Predict:
        return OffenseModel(MODELS / "offense").outputs


@dataclass(frozen=True)
class Recurrent(Regressor):
    vectors: str
    epochs: int
    rate: float = 2e-3

    def trained(self, shown: Sequence[Example], work: Path) -> Predict:
        model = BiLstm(self.vectors)
        fine_tune(model, shown, self.rate, self.checkpoint(work), epochs=self.epochs)
        return model.predict


@dataclass(frozen=True)
class Bert(Regressor):
    encoder: str
    layers: int
    epochs: int
    rate: float = 5e-5

    def trained(self, shown: Sequence[Example], work: Path) -> Predict:
        model = Classifier(self.encoder, self.layers)
        freeze(model.encoder, self.layers // 4)
        fine_tune(model, shown, self.rate, self.checkpoint(work), epochs=self.epochs)
        return model.predict
