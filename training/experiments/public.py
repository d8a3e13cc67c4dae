"""What the small model is worth when it is built by the public recipe."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from localguard.core.categories import LEARNED, LEVELS
from training.common.metrics import average_precision
from training.common.public import public_recipe
from training.common.tables import percent, table
from training.data.corpus import Sources
from training.evaluation.product import Product, development_set, natural_rates
from training.experiments.recipe import Recipe
from training.experiments.trials import Experiment, Findings, Results, Trial
from training.spam import build as spam

_RATES = [(kind, rate) for kind in ("danmaku", "comment") for rate in ("caught", "harmless hidden")]


@dataclass(frozen=True)
class PublicModel(Trial):
    recipe: spam.Recipe = field(default_factory=spam.Recipe().for_public_data)

    def run(self, sources: Sources, work: Path) -> Findings:
        dev = development_set(sources)
        public, work = public_recipe(replace(sources, labelled=()), work)
        models = work / "small-model-alone"
        spam.build(public, self.recipe, work, models)
        product = Product(models)
        scores = product.scores(dev)
        estimates = {category: average_precision(dev, scores, category) for category in LEARNED}
        for level in LEVELS:
            hidden = product.hides(dev, level)
            for kind in ("danmaku", "comment"):
                caught, harmless, _ = natural_rates(dev, hidden, kind)
                estimates |= {f"{kind} caught {level}": caught, f"{kind} harmless hidden {level}": harmless}
        return Findings(estimates=estimates)


def public(_recipe: Recipe) -> Experiment:
    trial = PublicModel("public-small-model")

    def report(results: Results, _images: Path) -> list[str]:
        rows = (
            (
                f"level {level}",
                *(results.cell(trial, f"{kind} {rate} {level}", percent) for kind, rate in _RATES),
            )
            for level in LEVELS
        )
        return [
            table(
                (
                    "Public recipe",
                    "unwanted danmaku caught",
                    "harmless hidden",
                    "unwanted comments caught",
                    "harmless hidden",
                ),
                rows,
            ),
            table(
                ("Category", "average precision"),
                ((f"`{name}`", results.cell(trial, name)) for name in LEARNED),
            ),
        ]

    return Experiment([trial], report)
