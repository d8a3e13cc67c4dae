"""The offensiveness benchmarks, with what each says of the model's outputs."""

import html
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from localguard.core.categories import LEARNED
from localguard.core.item import Kind
from localguard.text.scripts import spelling_for_any_language
from training.data.rows import in_share
from training.data.upstream import Upstream

UNKNOWN = math.nan
# Where a set says only "offensive". In OLID, which says more, most such lines are aimed at someone.
LIKELY_ABUSE = 0.75
_RUDDIT_TEST_SHARE = 0.2
# Each language's training files, and the folder and labels of its test.
_OFFENSEVAL = {
    "da": (["Danish/offenseval-da-training-v1.tsv"], "danish", "csv"),
    "ar": (["Arabic/offenseval-ar-training-v1.tsv", "Arabic/offenseval-ar-dev-v1.tsv"], "arabic", "csv"),
    "tr": (["Turkish/offenseval-tr-training-v1.tsv"], "turkish", "tsv"),
    "el": (["Greek/offenseval-greek-training-v1.tsv"], "greek", "csv"),
}
# Stand-ins that the sets' authors put in, and that no viewer types.
_PLACEHOLDERS = re.compile(r"(?:\bRT )?@USER:?|\bURL\b|<LF>")


@dataclass(frozen=True)
class Example:
    text: str
    source: str
    offensive: float = UNKNOWN
    abuse: float = UNKNOWN
    severity: float = UNKNOWN
    kind: Kind = "comment"
    # For the learned categories after `abuse`.
    others: tuple[float, ...] = (UNKNOWN,) * (len(LEARNED) - 1)
    is_scarce: bool = False

    @cached_property
    def spelling(self) -> str:
        return spelling_for_any_language(self.text, self.kind)

    @property
    def targets(self) -> tuple[float, ...]:
        return self.abuse, *self.others, self.offensive, self.severity


def training_parts(upstream: Upstream) -> Iterator[Example]:
    for _, text, offensive, aimed, target in _tab_rows(upstream, "olid", "olid-training-v1.0.tsv", 5):
        # An attack on a company or an event may or may not be our `abuse`.
        abuse = UNKNOWN if target == "OTH" else float(aimed == "TIN")
        yield Example(_as_typed(text), "olid", offensive == "OFF", abuse)
    for language, (paths, *_) in _OFFENSEVAL.items():
        for path in paths:
            for _, text, label in _tab_rows(upstream, _pin(language), f"Official_Datasets/{path}", 3):
                yield _judged(_as_typed(text), language, label == "OFF")
    # Much of what these two call offensive is a heated subject, which `abuse` must not learn.
    for line in upstream.table("cold", "COLDataset/train.csv"):
        offends = line["label"] == "1"
        yield Example(line["TEXT"], "cold", offends, UNKNOWN if offends else 0)
    for line in upstream.table("swsr", "SWSR/SexComment.csv"):
        # A comment that is not sexist may still be offensive.
        sexist = line["label"] == "1"
        yield Example(line["comment_text"], "swsr", 1 if sexist else UNKNOWN)
    yield from ruddit(upstream, tested=False)


def test_parts(upstream: Upstream) -> dict[str, list[Example]]:
    tests = {"olid": _test(upstream, "olid", "olid", "testset-levela.tsv", "labels-levela.csv")}
    for language, (_, name, extension) in _OFFENSEVAL.items():
        texts, labels = f"data/test_data/{name}/test.tsv", f"data/gold_labels/{name}-goldlabels.{extension}"
        tests[language] = _test(upstream, _pin(language), language, texts, labels)
    tests["cold"] = [
        Example(line["TEXT"], "cold", line["label"] == "1")
        for line in upstream.table("cold", "COLDataset/test.csv")
    ]
    return tests | {"ruddit": list(ruddit(upstream, tested=True))}


def _judged(text: str, source: str, offensive: bool) -> Example:
    return Example(text, source, offensive, LIKELY_ABUSE * offensive)


def ruddit(upstream: Upstream, *, tested: bool) -> Iterator[Example]:
    for line in upstream.table("ruddit-text", "Dataset/ruddit_with_text.csv"):
        text, severity = line["txt"], float(line["offensiveness_score"])
        if (
            text not in ("[deleted]", "[removed]")
            and in_share(line["comment_id"], _RUDDIT_TEST_SHARE) == tested
        ):
            yield Example(
                html.unescape(text), "ruddit", abuse=0 if severity < 0 else UNKNOWN, severity=severity
            )


def _test(upstream: Upstream, pin: str, source: str, texts: str, labels: str) -> list[Example]:
    text_of = dict(_tab_rows(upstream, pin, texts, 2))
    pairs = (re.split("[,\t]", line) for line in upstream.read(pin, labels).splitlines())
    return [Example(_as_typed(text_of[name]), source, label == "OFF") for name, label in pairs]


def _tab_rows(upstream: Upstream, pin: str, path: str, columns: int) -> Iterator[list[str]]:
    """These files do not quote, and the Danish one ends in a row without tabs."""
    for line in upstream.read(pin, path).split("\n")[1:]:
        if len(fields := line.rstrip("\r").split("\t")) == columns:
            yield fields


def _pin(language: str) -> str:
    return f"offenseval2020-{language}"


def _as_typed(text: str) -> str:
    return " ".join(_PLACEHOLDERS.sub(" ", html.unescape(text)).split())
