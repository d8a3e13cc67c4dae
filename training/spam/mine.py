"""Picks the unlabelled lines whose labels would teach most."""

import json
from pathlib import Path

import click
import numpy as np

from localguard.core.resources import MODELS
from localguard.detectors.spam.model import SpamModel
from localguard.inference.activations import probability
from training.common.options import data_command
from training.data.corpus import Sources, load_corpus
from training.data.rows import Floats, text_hash
from training.spam.linear import LinearModel


def doubt(*opinions: Floats) -> Floats:
    """High where the models' probabilities are middling, or far apart, in some category."""
    probabilities = probability(np.stack(opinions))
    mean = probabilities.mean(0)
    return (np.minimum(mean, 1 - mean) + np.ptp(probabilities, axis=0)).max(1)


@data_command
@click.option("--lines", default=5000, show_default=True)
def main(sources: Sources, work: Path, lines: int) -> None:
    """Print, as JSON Lines, the lines on which the shipped and the linear model are unsure or disagree."""
    corpus = load_corpus(sources)
    texts = [row.normalised for row in corpus.unlabelled]
    doubts = doubt(SpamModel(MODELS / "spam").logits(texts), LinearModel(corpus.labelled).logits(texts))
    for index in np.argsort(-doubts)[:lines]:
        row = corpus.unlabelled[index]
        click.echo(
            json.dumps({"hash": text_hash(row.text), "text": row.text, "kind": row.kind}, ensure_ascii=False)
        )


if __name__ == "__main__":
    main()
