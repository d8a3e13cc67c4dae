"""Trains the shipped second stage further, without its teacher, on the labels as they now stand."""

from dataclasses import replace
from pathlib import Path

import click

from localguard.core.resources import load_model
from localguard.detectors.spam.scorer import SpamScorer
from training.common.cards import note_in_card
from training.common.options import data_command, out_option
from training.common.processes import in_main_process
from training.common.restoring import partly_undone
from training.data.corpus import Sources
from training.data.rows import text_hash
from training.offense.build import ship
from training.offense.fine_tuning import distil
from training.offense.network import Classifier, shipped_student
from training.offense.recipe import Recipe
from training.offense.run import Run
from training.offense.samples import Samples

_RATE, _EPOCHS = 8e-5, 4
# Of a whole run's repeats, by source, or by kind for bilibili. There Chinese comments crowd out English.
_SHARES = {"comment": 0.3, "danmaku": 1.1, "written": 0.9, "olid": 1.2, "ruddit": 1.4, "da": 1}
_OTHER_SHARE = 0.55


def adapt(student: Classifier, samples: Samples, work: Path) -> None:
    repeats = [
        own * _SHARES.get(example.kind if example.source == "bilibili" else example.source, _OTHER_SHARE)
        for example, own in zip(samples.examples, samples.repeats, strict=True)
    ]
    name = text_hash(str([(example.text, example.targets) for example in samples.examples]))
    drawn, checkpoint = replace(samples, repeats=repeats), work / f"offense-adapted-{name}.pt"
    with partly_undone(student):
        distil(student, lambda epoch: drawn.draw(epoch, _EPOCHS, 1), None, _RATE, checkpoint, epochs=_EPOCHS)


@data_command
@out_option
def main(sources: Sources, work: Path, out: Path) -> None:
    """--out must hold the first stage. Run again on the same data, it only exports and fits thresholds."""
    first_stage, run = load_model(SpamScorer, out / "spam"), Run(sources, Recipe(), work)
    student, folder = shipped_student(), out / "offense"
    adapt(student, run.samples, work)

    def write() -> None:
        ship(student, run, first_stage, folder)
        note_in_card(folder, "`python -m training.offense.adapt` then trained it further on the same lines.")

    in_main_process(write)
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
