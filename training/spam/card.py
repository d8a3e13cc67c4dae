"""Writes the model card from what a run measured."""

from collections import Counter
from pathlib import Path

import numpy as np

from localguard.core.categories import LEARNED
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.thresholds import Thresholds
from training.common.cards import NOT_OURS, OURS, fill_card, levels_table, sources_table
from training.common.metrics import average_precisions
from training.common.tables import table
from training.data.rows import STAND_IN, Row
from training.spam.cells import INNER_NODES, INPUTS, Architecture
from training.spam.distil import predict
from training.spam.network import Student
from training.spam.recipe import Recipe
from training.spam.run import Run

_VIDEOS = "held-out videos, rooms and comments. `lewd`, `ad` and `spoiler` have few examples"
_STAND_INS = "the examples, held out from training. They are model-written, so real\nlines fare worse"
_SOURCES = {
    "bilibili": ("bilibili danmaku, comments and live chat, and forum posts", "model-labelled", NOT_OURS),
    "unlabelled": ("further bilibili lines", "the teacher", NOT_OURS),
    "written": ("examples and stance pairs in `training/data`", "model-written", OURS),
    "generated": ("dates, counts, wishes and mashing", "`training/data/patterns.py`", OURS),
    "chineseharm": (
        "ChineseHarm-Bench (Liu et al. 2025), without its pornography class",
        "its professional annotators; the abuse class model-labelled again",
        "CC BY-NC 4.0",
    ),
    "cold": (
        "COLD (Deng et al. 2022)",
        "its authors' model, checked by people; short offensive lines model-labelled again",
        "Apache-2.0",
    ),
    "swsr": ("SWSR (Jiang et al. 2022)", "its annotators; short sexist lines model-labelled again", "MIT"),
}


def write_card(run: Run, student: Student, folder: Path) -> None:
    held_out = run.corpus.held_out
    texts = [row.normalised for row in held_out]
    precisions = {
        "fp32, PyTorch": average_precisions(held_out, predict(student, run.vocabulary, texts)),
        "int8, shipped": average_precisions(held_out, SpamModel(folder).logits(texts)),
    }
    thresholds = Thresholds.load(folder / "thresholds.json")
    fill_card(
        Path(__file__).with_name("card.md"),
        folder,
        run.recipe,
        teacher=_teacher(run.recipe),
        characters=len(run.vocabulary.rows),
        cells=run.architecture.cells,
        drawing=draw(run.architecture),
        data=sources_table(_SOURCES, Counter(map(_source, run.rows)), "lines"),
        held_out=len(held_out),
        held_out_from=_STAND_INS if run.sources.stand_ins else _VIDEOS,
        precisions=table(
            ("Average precision", *precisions["int8, shipped"], "mean"),
            (
                (name, *(f"{value:.3f}" for value in (*values.values(), np.mean(list(values.values())))))
                for name, values in precisions.items()
            ),
        ),
        thresholds=levels_table(thresholds.log_odds),
    )


def draw(architecture: Architecture) -> str:
    """One cell, as a Mermaid flowchart."""
    inner = range(INPUTS, INPUTS + INNER_NODES)
    lines = [
        "flowchart LR",
        'n0["two cells back"]',
        'n1["one cell back"]',
        *(f'n{node}(("{node - 1}"))' for node in inner),
        *(f"n{edge.source} -- {edge.operation} --> n{edge.target}" for edge in architecture.edges),
        f'{" & ".join(f"n{node}" for node in inner)} -.-> out["weighted sum"]',
        "n1 -. residual .-> out",
    ]
    return "\n  ".join(lines)


def _teacher(recipe: Recipe) -> str:
    if recipe.learns_from_second_stage:
        return "[the second stage](../offense/README.md)"
    return f"the lowest {recipe.teacher_layers} layers of `{recipe.teacher}`"


def _source(row: Row) -> str:
    if row.sample == STAND_IN:
        return "written"
    if not row.is_real:
        return row.sample
    return "unlabelled" if len(row.unknown) == len(LEARNED) else "bilibili"
