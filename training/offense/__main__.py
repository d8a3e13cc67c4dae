"""From data to a shipped model, in one command."""

from pathlib import Path
from typing import Any

import click

from localguard.detectors.spam import SpamDetector
from localguard.offense_model import OffenseModel
from localguard.runtime import load_model
from training.data.corpus import Sources
from training.offense.card import write_card
from training.offense.export import export_student
from training.offense.recipe import Recipe
from training.offense.run import Run
from training.offense.thresholds import fit_thresholds
from training.options import data_command, recipe_options


@data_command
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, **recipe: Any) -> None:
    """Train mBERT and its student, export to int8, fit the thresholds and write the model card.

    --out must hold the small model, with which this one judges. Run it again to resume.
    """
    small, folder = load_model(SpamDetector, out / "spam"), out / "offense"
    run = Run(sources, Recipe(**recipe), work, out)
    export_student(run.student(), folder)
    thresholds = fit_thresholds(run.corpus.held_out, run.lessons.validation, small, OffenseModel(folder))
    (folder / "thresholds.json").write_text(thresholds.model_dump_json(indent=1) + "\n", encoding="utf-8")
    write_card(run, thresholds, folder)
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
