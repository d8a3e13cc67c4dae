"""From data to the acrostic tagger's folder."""

from pathlib import Path

from localguard.core.resources import load_model
from localguard.detectors.spam.scorer import SpamScorer
from training.acrostic.card import write_card
from training.acrostic.network import crf_loss
from training.acrostic.run import Recipe, Run
from training.acrostic.thresholds import fit_thresholds
from training.common.export import save_thresholds
from training.common.processes import in_main_process
from training.data.corpus import Sources


def build(sources: Sources, recipe: Recipe, work: Path, out: Path) -> None:
    small, folder = load_model(SpamScorer, out / "spam"), out / "acrostic"
    run = Run(sources, recipe, work)
    run.write_tagger(crf_loss, folder)

    def write() -> None:
        save_thresholds(fit_thresholds(run.material.training, small), folder)
        write_card(run, folder)

    in_main_process(write)
