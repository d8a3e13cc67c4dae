"""Our own written examples, all of them model-written."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from localguard.core.item import Kind
from training.data.rows import Row

_FOLDER = Path(__file__).parent
# A line written for one category was not checked for its neighbour.
_NEIGHBOURS = {"abuse": ("quarrel",), "quarrel": ("abuse",), "lewd": ("abuse",), "ad": ("junk",)}
_SCARCE = re.compile(
    "expos|gesture|lottery|chain|bot|mashing|shopping|against|request|source|name|mention|stock"
)


def written_examples(folder: str = "written") -> Iterator[Row]:
    """`<folder>/<labels joined by +>/<topic>.txt` holds one example a line."""
    for path in sorted(_FOLDER.glob(f"{folder}/*/*.txt")):
        kind: Kind = "live" if path.name.startswith("live-") else "danmaku"
        for line in path.read_text(encoding="utf-8").splitlines():
            yield replace(_written(line, path.parent.name, kind), is_scarce=bool(_SCARCE.search(path.stem)))
    if folder == "written":
        yield from _stance_pairs()


def _stance_pairs() -> Iterator[Row]:
    """The same subject, once hostile and once civil, so that a model cannot learn the subject instead."""
    with (_FOLDER / "stance_pairs.tsv").open(encoding="utf-8", newline="") as file:
        for pair in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield _written(pair["hostile"], pair["labels"])
            yield _written(pair["civil"], "harmless")


def _written(text: str, labels: str, kind: Kind = "danmaku") -> Row:
    named = () if labels == "harmless" else tuple(labels.split("+"))
    return Row(text, named, unknown=_NEIGHBOURS.get(labels, ()), kind=kind, sample="written")
