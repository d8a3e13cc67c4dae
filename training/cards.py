"""What the four model cards share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

from training.tables import table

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


def sources_table(facts: Mapping[str, Sequence[str]], counts: Mapping[str, int], unit: str) -> str:
    """`facts` has each source's title, who labelled it, and its terms."""
    return table(
        ("Source", "labelled by", "terms", unit),
        ((*known, f"{counts[name]:,}") for name, known in facts.items() if counts.get(name)),
    )


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.1f}"
