"""Writes the model card from what a run measured."""

from collections import Counter
from pathlib import Path

import numpy as np

from localguard.detectors.offense.model import SEVERITY, OffenseModel
from localguard.detectors.offense.thresholds import OffenseThresholds
from localguard.inference.activations import probability
from training.common.cards import NOT_OURS, OURS, fill_card, levels_table, sources_table
from training.common.trimming import saved_pieces
from training.offense.ranking import chinese_severities
from training.offense.run import Run
from training.offense.sets import Example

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
    "bilibili": ("bilibili danmaku, comments and live chat, and forum posts", "model-labelled", NOT_OURS),
    "joined": ("pairs of Chinese lines, joined into long comments", "as those lines", "as those lines"),
    "ranked": ("bilibili lines with a severity", "model-ranked, by Best-Worst Scaling", NOT_OURS),
    "written": ("examples and stance pairs in `training/data`", "model-written", OURS),
    "generated": ("dates, counts, wishes and mashing", "`training/data/patterns.py`", OURS),
    "chineseharm": (
        "ChineseHarm-Bench (Liu et al. 2025), without its pornography class",
        "its professional annotators; the abuse class model-labelled again",
        "CC BY-NC 4.0",
    ),
    "multilingual": ("`training/data/multilingual`", "model-written", OURS),
}


def write_card(run: Run, thresholds: OffenseThresholds, folder: Path) -> None:
    fill_card(
        Path(__file__).with_name("card.md"),
        folder,
        run.recipe,
        vocabulary=saved_pieces(folder),
        data=sources_table(_SOURCES, Counter(example.source for example in run.samples.examples), "lines"),
        thresholds=levels_table(thresholds.log_odds),
        foreign_scores=", ".join(f"{each:.2f}" for each in probability(np.array(thresholds.foreign_logits))),
        foreign_severities=", ".join(f"{each:.2f}" for each in thresholds.foreign_severities),
        carry_over=_carry_over(run, OffenseModel(folder)),
    )


def _carry_over(run: Run, model: OffenseModel) -> str:
    severities = chinese_severities(run.sources)
    rows = [row for row in run.corpus.held_out if row.text in severities]
    if not rows:
        return "No ranked Chinese lines were at hand."
    spellings = [Example(row.text, "ranked", kind=row.kind).spelling for row in rows]
    truth, abusive = np.array([severities[row.text] for row in rows]), ["abuse" in row.labels for row in rows]
    guesses = model.outputs(spellings)[:, SEVERITY]
    overall, among_abusive = (np.corrcoef(truth[part], guesses[part])[0, 1] for part in (np.s_[:], abusive))
    return (
        f"On {len(rows)} held-out Chinese lines, model-ranked by Best-Worst Scaling, Pearson r is "
        f"{overall:.2f}, and {among_abusive:.2f} among the {sum(abusive)} abusive ones. "
        "So it sets no level in Chinese."
    )
