"""Writes the model card."""

from pathlib import Path

from training.acrostic.run import Run
from training.common.cards import NOT_OURS, OURS, fill_card, megabytes


def write_card(run: Run, folder: Path) -> None:
    sources = run.sources
    origins = {"bilibili": NOT_OURS} if sources.bilibili or sources.labelled or sources.danmaku else {}
    if sources.stand_ins:
        origins["model-written"] = OURS
    fill_card(
        Path(__file__).with_name("card.md"),
        folder,
        run.recipe,
        made=run.recipe.poems,
        counted=len(run.material.counted),
        origin=" and ".join(origins),
        terms=", and ".join(origins.values()),
        table_size=megabytes(folder / "phrasing.npz"),
        **{name: len(texts) for name, texts in vars(run.material.training).items()},
    )
