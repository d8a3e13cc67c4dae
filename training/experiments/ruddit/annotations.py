"""Scores Ruddit's raw annotations again, and compares the outcome with its published scores."""

from dataclasses import dataclass
from pathlib import Path

from training.best_worst.scaling import scores, split_half_reliability
from training.best_worst.sheets import read_choices
from training.data.corpus import Sources
from training.experiments.trials import Findings, Trial

_SHEET = "Dataset/Ruddit_individual_annotations.csv"
_QUALITY_CHECKS = ("gold_comment",)
# The published scores have three decimals.
_ROUNDING = 0.000501


@dataclass(frozen=True)
class Rescoring(Trial):
    splits: int = 100

    def run(self, sources: Sources, work: Path) -> Findings:
        choices = read_choices(sources.upstream.read("ruddit", _SHEET).splitlines(), _SHEET)
        ours = scores(choices, _QUALITY_CHECKS)
        errors = [
            abs(ours[line["comment_id"]] - float(line["offensiveness_score"]))
            for line in sources.upstream.table("ruddit", "Dataset/Ruddit.csv")
        ]
        reliability = split_half_reliability(choices, _QUALITY_CHECKS, self.splits)
        assert reliability, "The pinned file has several choices for each tuple."
        return Findings(
            numbers={
                "choices": len(choices),
                "reproduced": sum(error <= _ROUNDING for error in errors),
                **{name: round(value, 4) for name, value in reliability._asdict().items()},
            }
        )
