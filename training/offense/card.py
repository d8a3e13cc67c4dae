"""Writes the model card from what a run measured."""

from collections import Counter
from pathlib import Path

import numpy as np

from localguard.detectors.offense.model import SEVERITY, OffenseModel
from localguard.detectors.offense.scorer import OffenseThresholds
from localguard.inference.activations import probability
from training.cards import NOT_OURS, OURS, fill_card, sources_table
from training.offense.ranking import chinese_severities
from training.offense.run import Run
from training.offense.sets import Example
from training.tables import table
from training.trimming import saved_pieces

_SOURCES = {
    "olid": ("OLID (Zampieri et al. 2019)", "its crowd workers", "no licence stated"),
    "da": ("OffensEval 2020, Danish (Sigurbergsson and Derczynski)", "its annotators", "no licence stated"),
    "ar": ("OffensEval 2020, Arabic (Mubarak et al.)", "its annotators", "no licence stated"),
    "tr": ("OffensEval 2020, Turkish (Çöltekin)", "its annotators", "no licence stated"),
    "el": ("OffensEval 2020, Greek (Pitenis et al.)", "its annotators", "no licence stated"),
    "cold": (
        "COLD (Deng et al. 2022)",
        "its authors' model, checked by people; partly model-labelled again",
        "Apache-2.0",
    ),
    "swsr": ("SWSR (Jiang et al. 2022)", "its annotators; partly model-labelled again", "MIT"),
    "ruddit": (
        "Ruddit (Hada et al. 2021)",
        "its crowd workers, by Best-Worst Scaling",
        "scores MIT; the text has no licence",
    ),
    "bilibili": ("bilibili danmaku and comments", "model-labelled", NOT_OURS),
    "joined": ("pairs of Chinese lines, joined into long comments", "as those lines", "as those lines"),
    "ranked": ("bilibili lines with a severity", "model-ranked, by Best-Worst Scaling", NOT_OURS),
    "written": (
        "`training/data/written`, and ChineseHarm-Bench (Liu et al. 2025)",
        "model-written; model-labelled",
        "this project's; CC BY-NC 4.0",
    ),
    "multilingual": ("`training/data/multilingual`", "model-written", OURS),
}


def write_card(run: Run, thresholds: OffenseThresholds, folder: Path) -> None:
    fill_card(
        Path(__file__).with_name("card.md"),
        folder,
        run.recipe,
        vocabulary=saved_pieces(folder),
        data=sources_table(_SOURCES, Counter(example.source for example in run.lessons.examples), "lines"),
        thresholds=table(
            ("Hidden from", "level 1", "level 2", "level 3"),
            [
                *(
                    (f"a score of, for {group}", *probability(np.array(bars)).round(2))
                    for group, bars in thresholds.log_odds.items()
                ),
                ("and a severity of", *thresholds.severities),
            ],
        ),
        carry_over=_carry_over(run, OffenseModel(folder)),
    )


def _carry_over(run: Run, model: OffenseModel) -> str:
    severities = chinese_severities(run.sources)
    rows = [row for row in run.corpus.held_out if row.text in severities]
    if not rows:
        return "No ranked Chinese lines were at hand."
    spellings = [Example(row.text, "ranked", kind=row.kind).spelling for row in rows]
    truth, abusive = np.array([severities[row.text] for row in rows]), ["abuse" in row.labels for row in rows]
    outputs = {
        "the teacher, which learned severity from Ruddit alone": run.teacher.predict(spellings),
        "this model, which also saw ranked Chinese lines": model.outputs(spellings),
    }
    return table(
        ("Pearson r", f"{len(rows)} ranked lines of held-out videos", f"the {sum(abusive)} abusive ones"),
        (
            (
                name,
                *(
                    f"{np.corrcoef(truth[part], values[part, SEVERITY])[0, 1]:.2f}"
                    for part in (np.s_[:], abusive)
                ),
            )
            for name, values in outputs.items()
        ),
    )
