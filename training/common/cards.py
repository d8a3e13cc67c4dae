"""What the four model cards share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

import numpy as np

from localguard.core.categories import LEARNED
from localguard.detectors.spam.thresholds import Levels
from localguard.inference.activations import probability
from training.common.tables import table

NOT_OURS = "their senders' text; not redistributed"
OURS = "this project's"
_PROVENANCE = """\
The shipped weights learned from bilibili text that cannot be redistributed, so they cannot be rebuilt
from the repository alone. `python -m training.rebuild` builds a model without that text. The table
lists what the model in this folder learned from."""


def fill_card(template: Path, folder: Path, recipe: object, **fields: object) -> None:
    """The template may also name the recipe's fields, `$megabytes` and `$provenance`."""
    known = {
        "megabytes": megabytes(folder / "model.onnx"),
        "provenance": _PROVENANCE,
        **vars(recipe),
        **fields,
    }
    card = Template(template.read_text(encoding="utf-8")).substitute(
        {name: f"{value:,}" if isinstance(value, int) else value for name, value in known.items()}
    )
    (folder / "README.md").write_text(card, encoding="utf-8")


def note_in_card(folder: Path, note: str) -> None:
    card, heading = folder / "README.md", "## What it gets wrong"
    text = card.read_text(encoding="utf-8")
    card.write_text(text.replace(heading, f"{note}\n\n{heading}"), encoding="utf-8")


def sources_table(facts: Mapping[str, Sequence[str]], counts: Mapping[str, int], unit: str) -> str:
    """`facts` has each source's title, who labelled it, and its terms."""
    return table(
        ("Source", "labelled by", "terms", unit),
        ((*known, f"{counts[name]:,}") for name, known in facts.items() if counts.get(name)),
    )


def levels_table(thresholds: Levels) -> str:
    def cell(log_odds: tuple[float, ...]) -> str:
        return " / ".join(f"{score:.2f}" for score in probability(np.array(log_odds)))

    return table(
        ("Hidden from a score of, at levels 1 / 2 / 3", *thresholds),
        ((f"`{name}`", *(cell(own[name]) for own in thresholds.values())) for name in LEARNED),
    )


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.1f}"
