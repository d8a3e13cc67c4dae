"""From data to the small model's folder."""

from pathlib import Path

from training.common.processes import in_main_process
from training.data.corpus import Sources
from training.spam.card import write_card
from training.spam.recipe import Recipe
from training.spam.run import Run
from training.spam.ship import ship


def build(sources: Sources, recipe: Recipe, work: Path, out: Path) -> None:
    run, folder = Run(sources, recipe, work), out / "spam"
    student = run.student()

    def write() -> None:
        ship(student, run.vocabulary, run.rows, run.corpus.held_out, folder)
        (folder / "architecture.json").write_text(run.architecture.model_dump_json() + "\n", encoding="utf-8")
        write_card(run, student, folder)

    in_main_process(write)
