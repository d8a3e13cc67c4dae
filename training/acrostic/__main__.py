"""From data to a shipped tagger, in one command."""

from pathlib import Path
from string import Template
from typing import Any

import click

from localguard.detectors.spam import SpamDetector
from localguard.runtime import load_model
from training.acrostic.network import crf_loss
from training.acrostic.run import Recipe, Run
from training.acrostic.thresholds import fit_thresholds
from training.data.corpus import Sources
from training.options import data_command, recipe_options


@data_command
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, **recipe: Any) -> None:
    """Train the BiLSTM-CRF, export it to int8, fit the thresholds and write the model card.

    --out must hold the small model, which judges the messages. Run it again to resume.
    """
    spam, run, folder = (
        load_model(SpamDetector, out / "spam"),
        Run(sources, Recipe(**recipe), work),
        out / "acrostic",
    )
    run.write_tagger(crf_loss, folder)
    thresholds = fit_thresholds(run.material.training, spam)
    (folder / "thresholds.json").write_text(thresholds.model_dump_json(indent=1) + "\n", encoding="utf-8")
    _write_card(run, folder)
    click.echo(f"Wrote {folder}")


def _write_card(run: Run, folder: Path) -> None:
    part = run.material.training
    counts = {
        "made": run.recipe.poems,
        "counted": len(run.material.counted),
        **{name: len(texts) for name, texts in vars(part).items()},
    }
    card = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8")).substitute(
        {name: f"{count:,}" for name, count in counts.items()},
        network_size=f"{(folder / 'model.onnx').stat().st_size / 1e6:.1f}",
        table_size=f"{(folder / 'phrasing.npz').stat().st_size / 1e6:.1f}",
    )
    (folder / "README.md").write_text(card, encoding="utf-8")


if __name__ == "__main__":
    main()
