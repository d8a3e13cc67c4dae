"""Our own data, all of it model-made: written examples, and labels for lines that we may not copy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from training.data.rows import Row, text_hash

_FOLDER = Path(__file__).parent
_CODES = {"A": "abuse", "Q": "quarrel", "L": "lewd", "D": "ad", "J": "junk", "S": "spoiler"}
# A line written for one category was not checked for its neighbour.
_NEIGHBOURS = {"abuse": ("quarrel",), "quarrel": ("abuse",), "lewd": ("abuse",), "ad": ("junk",)}


def written_examples(folder: str = "written") -> Iterator[Row]:
    """`<folder>/<labels joined by +>/<topic>.txt` holds one example a line."""
    for path in sorted(_FOLDER.glob(f"{folder}/*/*.txt")):
        labels = () if path.parent.name == "harmless" else tuple(path.parent.name.split("+"))
        for line in path.read_text(encoding="utf-8").splitlines():
            yield Row(line, labels, unknown=_NEIGHBOURS.get(path.parent.name, ()), sample="written")


def read_labels(name: str) -> dict[str, str]:
    """`labels/<name>.tsv`: a text's hash, then one letter a category, in lower case where unsure."""
    lines = (_FOLDER / "labels" / f"{name}.tsv").read_text(encoding="ascii").splitlines()
    return {digest: codes.strip() for digest, _, codes in (line.partition("\t") for line in lines)}


def apply_labels(rows: list[Row], labels: Mapping[str, str]) -> tuple[list[Row], list[Row]]:
    """The rows that `labels` names, with those labels, and the other rows."""
    named, others = [], []
    for row in rows:
        codes = labels.get(text_hash(row.text))
        if codes is None:
            others.append(row)
        else:
            sure = tuple(category for code, category in _CODES.items() if code in codes)
            unsure = tuple(category for code, category in _CODES.items() if code.lower() in codes)
            named.append(replace(row, labels=sure, unsure=unsure, unknown=()))
    return named, others
