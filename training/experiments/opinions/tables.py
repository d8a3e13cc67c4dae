"""Adds the paper's parts to the parser one at a time."""

from dataclasses import replace
from pathlib import Path

from training.common.tables import table
from training.experiments.opinions.parsers import Parsing
from training.experiments.recipe import Recipe
from training.experiments.trials import Experiment, Results

_SETS = {
    "opener_en": "English",
    "opener_es": "Spanish",
    "multibooked_ca": "Catalan",
    "multibooked_eu": "Basque",
}
# The task's tenth-placed system.
_PUBLISHED = (
    ("Published: cross-lingual", "", "0.620", "0.605", "0.569"),
    ("Published: in the language", "0.710", "0.669", "0.658", "0.651"),
)


def opinions(recipe: Recipe) -> Experiment:
    alone = Parsing("opinions-alone", recipe.xlmr, recipe.xlmr_layers, recipe.repeats)
    bilstm = replace(alone, name="opinions-bilstm", bilstm=True)
    auxiliary = replace(bilstm, name="opinions-auxiliary", auxiliary_tasks=True)
    rewriting = replace(auxiliary, name="opinions-rewriting", rewriting=True)
    trials = {
        "XLM-R and bilinear attention": alone,
        "+ BiLSTM": bilstm,
        "+ auxiliary tasks": auxiliary,
        "+ rewriting: the zero-shot run": rewriting,
        "+ the Spanish and Catalan sets": replace(rewriting, name="opinions-merged", sets=tuple(_SETS)[:3]),
    }

    def report(results: Results, _images: Path) -> list[str]:
        rows = [(title, *(results.cell(trial, name) for name in _SETS)) for title, trial in trials.items()]
        return [table(("Sentiment Graph F1", *_SETS.values()), [*rows, *_PUBLISHED])]

    return Experiment(list(trials.values()), report)
