"""Does the second stage gain from reading a comment's title and parent?"""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from localguard.detectors.offense.model import OFFENSIVE
from training.common.encoders import fast_linears
from training.common.metrics import hostility_precision
from training.common.tables import decimal, table
from training.data.corpus import Corpus, Sources
from training.data.rows import Row, targets
from training.evaluation.product import development_set
from training.experiments.recipe import Recipe
from training.experiments.trials import SEED, Experiment, Findings, Results, Trial
from training.offense import run as offense
from training.offense.fine_tuning import fine_tune
from training.offense.network import Classifier
from training.offense.sets import Example

_CONTEXT_CHARACTERS = 24
_RATE = 4e-5
_INPUTS: dict[str, Callable[[Row], str]] = {
    "the comment alone": lambda row: row.text,
    "with its parent and title": lambda row: " § ".join(
        (row.text[:60], row.parent[:_CONTEXT_CHARACTERS], row.title[:_CONTEXT_CHARACTERS])
    ),
}


@dataclass(frozen=True)
class ContextTrial(Trial):
    lines: int = 5000
    recipe: offense.Recipe = field(default_factory=offense.Recipe)

    def run(self, sources: Sources, work: Path) -> Findings:
        run = offense.Run(sources, self.recipe, work)
        return self.compare(run.student(), run.corpus, development_set(sources, "context"), work)

    def compare(self, student: Classifier, corpus: Corpus, dev: Sequence[Row], work: Path) -> Findings:
        """The trained student goes on with the same comments, once with their context and once without."""
        rng, tested = random.Random(SEED), list(filter(_has_context, dev))
        hostile, others = (
            [row for row in corpus.labelled if _has_context(row) and row.is_hostile == wanted]
            for wanted in (True, False)
        )
        rows = rng.sample(hostile, min(len(hostile), self.lines // 4)) + rng.sample(
            others, self.lines * 3 // 4
        )
        estimates = {}
        for name, text_of in _INPUTS.items():
            model = copy.deepcopy(student)
            examples = [
                Example(text_of(row), "bilibili", abuse=truth[0], others=tuple(truth[1:]))
                for row, truth in zip(rows, targets(rows).tolist(), strict=True)
            ]
            fine_tune(model, examples, _RATE, self.checkpoint(work).with_stem(name))
            with fast_linears(model):
                logits = model.predict([Example(text_of(row), "bilibili").spelling for row in tested])
            estimates[name] = hostility_precision(tested, logits[:, :OFFENSIVE])
        return Findings(estimates=estimates)


def _has_context(row: Row) -> bool:
    return row.kind == "comment" and bool(row.parent or row.title)


def context(_recipe: Recipe) -> Experiment:
    trial = ContextTrial("context")

    def report(results: Results, _images: Path) -> list[str]:
        rows = ((name, results.cell(trial, name, decimal)) for name in _INPUTS)
        return [table(("The second stage reads", "average precision for hostile dev comments"), rows)]

    return Experiment([trial], report)
