"""Teaches the shipped opinion parser new written lines, in minutes where a whole run takes an hour."""

import shutil
from pathlib import Path

import click

from localguard.core.resources import MODELS
from localguard.detectors.opinion.model import OpinionModel
from training.common.cards import note_in_card
from training.common.export import save_thresholds
from training.common.loop import keep_freed_memory
from training.common.options import data_command, out_option
from training.common.restoring import partly_undone
from training.data.corpus import Sources
from training.data.rows import text_hash
from training.opinions import bilibili, samples
from training.opinions.cases import fit_thresholds
from training.opinions.corpus import gather
from training.opinions.export import export_network
from training.opinions.fine_tuning import fine_tune
from training.opinions.recipe import Recipe
from training.opinions.restoring import restore_student

_RATE, _HEAD_RATE, _BATCH_TOKENS = 8e-5, 6e-4, 700
# As shares of a whole run's repeats. The old lines are shown too, so that they are not forgotten.
_NEW_SHARE, _OLD_SHARE = 1.3, 0.17


@data_command
@out_option
@click.argument("topics", nargs=-1, required=True)
def main(sources: Sources, work: Path, out: Path, topics: tuple[str, ...]) -> None:
    """TOPICS name files of training/data/opinions/written, without their ending."""
    keep_freed_memory()
    corpus, folder = gather(sources, ()), out / "opinions"
    new = {sentence for topic in topics for sentence in bilibili.written(topic)}
    if not new:
        raise click.UsageError("No such topic has any lines.")
    sentences = [
        sentence
        for is_new, share in ((True, _NEW_SHARE), (False, _OLD_SHARE))
        for sentence in samples.repeated(
            (each for each in corpus.sentences if (each in new) == is_new),
            samples.STUDENT,
            share,
            {},
            corpus.names,
        )
    ]
    student = restore_student(MODELS / "opinions", Recipe())
    checkpoint = work / f"opinions-adapted-{text_hash(str(sentences))}.pt"
    masked = list(samples.masking(sentences))
    with partly_undone(student):
        fine_tune(student, masked, _RATE, _BATCH_TOKENS, checkpoint, head_rate=_HEAD_RATE)
    if out != MODELS:
        shutil.copytree(MODELS / "opinions", folder, dirs_exist_ok=True)
    export_network(student, folder)
    # The new lines are hard by design, and would move what the levels mean.
    usual = [sentence for sentence in corpus.held_out if sentence not in new]
    save_thresholds(fit_thresholds(usual, corpus.names, OpinionModel(folder)), folder)
    command = f"python -m training.opinions.adapt {' '.join(topics)}"
    note_in_card(folder, f"`{command}` then taught it {len(new):,} more model-written lines.")
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
