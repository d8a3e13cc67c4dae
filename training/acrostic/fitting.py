"""Trains the tagger on freshly made poems, and exports it."""

import random
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from localguard.detectors.acrostic.phrasing import Phrasing
from localguard.detectors.acrostic.shapes import Poem
from localguard.detectors.acrostic.tagger import encode
from training.acrostic.making import Maker
from training.acrostic.material import Part, Sample
from training.acrostic.network import BiLstmCrf
from training.common.export import quantize_weights
from training.common.loop import device_of, fit

_BATCH = 96
POEMS_AN_EPOCH = 60_000
Loss = Callable[[Tensor, Tensor, Tensor], Tensor]


def train_tagger(part: Part, phrasing: Phrasing, loss: Loss, poems: int, checkpoint: Path) -> BiLstmCrf:
    torch.manual_seed(0)
    network, epochs = BiLstmCrf(len(phrasing.characters)), -(-poems // POEMS_AN_EPOCH)

    def epoch_batches(rng: random.Random) -> list[list[Sample]]:
        maker, by_length = Maker(part, rng.getrandbits(32)), defaultdict(list)
        for _ in range(poems // epochs):
            sample = maker.sample()
            by_length[sum(sample.poem.widths)].append(sample)
        batches = [
            alike[at : at + _BATCH] for alike in by_length.values() for at in range(0, len(alike), _BATCH)
        ]
        rng.shuffle(batches)
        return batches

    def loss_of(batch: list[Sample], _progress: float) -> Tensor:
        characters, features = inputs([sample.poem for sample in batch], phrasing)
        tags = np.zeros(characters.shape, dtype=np.int64)
        for row, sample in enumerate(batch):
            tags[row, sample.positions] = range(1, len(sample.positions) + 1)
        device = device_of(network)
        emissions, transitions = network(characters.to(device), features.to(device))
        return loss(emissions, transitions, torch.from_numpy(tags).to(device)).sum() / _BATCH

    optimiser = torch.optim.AdamW(network.parameters(), lr=9e-3, betas=(0.9, 0.98), fused=True)
    fit(network, optimiser, epoch_batches, loss_of, epochs=epochs, checkpoint=checkpoint)
    return network


def inputs(poems: Sequence[Poem], phrasing: Phrasing) -> tuple[Tensor, Tensor]:
    """For poems with equally many characters."""
    characters, features = map(np.stack, zip(*encode(poems, phrasing), strict=True))
    return torch.from_numpy(characters), torch.from_numpy(features)


def export_tagger(network: BiLstmCrf, phrasing: Phrasing, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    phrasing.save(folder / "phrasing.npz")
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        unquantized = Path(scratch, "float.onnx")
        torch.onnx.export(
            network.cpu().eval(),
            inputs([Poem(("一二三四五",) * 2)], phrasing),
            unquantized,
            input_names=["characters", "features"],
            output_names=["emissions", "transitions"],
            dynamic_axes={name: {1: "positions"} for name in ("characters", "features", "emissions")},
            opset_version=17,
            dynamo=False,
        )
        quantize_weights(unquantized, folder / "model.onnx", ["LSTM", "Gather"])
