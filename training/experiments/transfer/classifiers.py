"""mBERT and the TF-IDF baselines. Each gets its threshold from the validation lines of its own language."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from localguard.detectors.offense.model import OFFENSIVE
from training.common.encoders import freeze
from training.common.metrics import best_bar, macro_f1
from training.data.corpus import Sources
from training.data.rows import Floats
from training.experiments.transfer.languages import Split, spellings, splits, truth
from training.experiments.trials import SEED, Findings, Trial
from training.offense.fine_tuning import fine_tune
from training.offense.network import Classifier

VALIDATION = "validation"
# Each is given the number of training lines.
BASELINES: dict[str, Callable[[int], Any]] = {
    "logistic regression": lambda _: LogisticRegression(C=10, solver="liblinear", random_state=SEED),
    "SVM": lambda _: LinearSVC(C=0.5, random_state=SEED),
    # 300 steps for any set. Stopping early by accuracy would end with a net that calls every line harmless.
    "MLP": lambda lines: MLPClassifier(
        (64,), batch_size=1 + lines // 100, max_iter=3, learning_rate_init=2e-3, random_state=SEED
    ),
}
_BARS = np.arange(-3, 2.01, 0.25)


@dataclass(frozen=True)
class Tuning(Trial):
    encoder: str
    layers: int
    language: str
    # At most.
    lines: int
    epochs: int
    tested: tuple[str, ...]
    rate: float = 5e-5
    # Starts from that trial's weights.
    after: "Tuning | None" = None

    def run(self, sources: Sources, work: Path) -> Findings:
        parts = splits(sources.upstream)
        judge = self._trained(parts, work)
        findings = _scored(
            lambda texts: judge.predict(texts)[:, OFFENSIVE], parts, self.language, self.tested
        )
        findings.numbers["training lines"] = len(parts[self.language].training[: self.lines])
        return findings

    def _trained(self, parts: Mapping[str, Split], work: Path) -> Classifier:
        judge = self.after._trained(parts, work) if self.after else Classifier(self.encoder, self.layers)
        freeze(judge.encoder, self.layers // 4)
        shown = parts[self.language].training[: self.lines]
        fine_tune(judge, shown, self.rate, self.checkpoint(work), epochs=self.epochs)
        return judge


@dataclass(frozen=True)
class Baseline(Trial):
    language: str
    classifier: str
    # Runs of two to five characters within words, which suit languages that inflect.
    features: int = 50_000

    def run(self, sources: Sources, work: Path) -> Findings:
        parts = splits(sources.upstream)
        training = parts[self.language].training
        model = BASELINES[self.classifier](len(training))
        vectoriser = TfidfVectorizer(
            analyzer="char_wb",
            ngram_range=(2, 5),
            max_features=self.features,
            sublinear_tf=True,
            dtype=np.float32,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(vectoriser.fit_transform(spellings(training)), truth(training))

        def score(texts: Sequence[str]) -> Floats:
            features = vectoriser.transform(texts)
            if isinstance(model, MLPClassifier):
                return logit(model.predict_proba(features)[:, 1].clip(1e-6, 1 - 1e-6))
            return model.decision_function(features)

        findings = _scored(score, parts, self.language, [self.language])
        findings.numbers["training lines"] = len(training)
        return findings


def _scored(
    score: Callable[[Sequence[str]], Floats], parts: Mapping[str, Split], source: str, tested: Sequence[str]
) -> Findings:
    lines = {VALIDATION: parts[source].validation} | {language: parts[language].test for language in tested}
    scores = {name: score(spellings(examples)) for name, examples in lines.items()}
    bar = best_bar(truth(lines[VALIDATION]), scores[VALIDATION], _BARS)
    findings = Findings(numbers={"threshold": bar})
    for name, examples in lines.items():
        findings.estimates[name] = macro_f1(truth(examples), scores[name] >= bar)
        # A threshold may fail to carry over where the ranking does.
        findings.numbers[f"{name} AUC"] = round(roc_auc_score(truth(examples), scores[name]), 4)
    return findings
