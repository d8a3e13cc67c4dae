"""Which trials each table of the Ruddit experiments needs, and how it shows them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from training.common.tables import table
from training.experiments.recipe import Recipe
from training.experiments.ruddit.annotations import Rescoring
from training.experiments.ruddit.regressors import Bert, Recurrent, Regressor, Shipped
from training.experiments.ruddit.variants import VARIANTS
from training.experiments.trials import Experiment, Results

# Pearson r and MSE on the full set, from the authors' slides.
_PUBLISHED = {"BiLSTM": (0.831, 0.035), "BERT": (0.873, 0.027), "HateBERT": (0.886, 0.025)}


def best_worst(_recipe: Recipe) -> Experiment:
    trial = Rescoring("best-worst")

    def report(results: Results, _images: Path) -> list[str]:
        rows = (
            ("Choices", results.number(trial, "choices", ",.0f"), "95,255"),
            ("Scores that equal the published ones", results.number(trial, "reproduced", ",.0f"), "6,000"),
            ("Split-half reliability, Pearson r", results.number(trial, "pearson"), "0.882"),
            ("…Spearman's rho", results.number(trial, "spearman"), ""),
        )
        return [table(("Ruddit's annotations", "here", "published"), rows)]

    return Experiment([trial], report)


def ruddit(recipe: Recipe) -> Experiment:
    models: dict[str, Callable[[str, str], Regressor]] = {
        "Shipped": Shipped,
        "BiLSTM": partial(Recurrent, vectors=recipe.bert, epochs=recipe.bilstm_epochs),
        "BERT": partial(Bert, encoder=recipe.bert, layers=recipe.bert_layers, epochs=recipe.epochs),
    }
    trials = {
        title: [make(f"ruddit-{title.lower()}-{variant.replace(' ', '-')}", variant) for variant in VARIANTS]
        for title, make in models.items()
    }

    def report(results: Results, _images: Path) -> list[str]:
        def figures(name: str, cell: Callable[[Regressor], str], column: int) -> str:
            rows = [(title, *map(cell, each)) for title, each in trials.items()]
            blank = [""] * (len(VARIANTS) - 1)
            rows += [
                (f"Published: {title}", f"{both[column]:.3f}", *blank) for title, both in _PUBLISHED.items()
            ]
            return table((name, *VARIANTS), rows)

        lines = ("Test comments", *(results.number(each, "test lines", ",.0f") for each in trials["Shipped"]))
        return [
            figures("Pearson r", lambda trial: results.cell(trial, "r"), 0),
            figures("MSE", lambda trial: results.number(trial, "MSE"), 1),
            table(("", *VARIANTS), [lines]),
        ]

    return Experiment([trial for each in trials.values() for trial in each], report)
