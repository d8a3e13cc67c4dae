"""Fine-tunes a `Classifier` on labels, and on a teacher's outputs where it has them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from localguard.detectors.offense.model import OFFENSIVE, OUTPUTS, SEVERITY
from training.common.encoders import fast_linears, pad, token_batches
from training.common.loop import Epoch, device_of, fit
from training.common.losses import cross_entropy
from training.data.rows import Floats
from training.offense.network import Classifier
from training.offense.samples import Sample
from training.offense.sets import Example

_BATCH_TOKENS = 900
# The squared errors of a degree are far smaller than cross-entropies.
_SEVERITY_WEIGHT = 6
_TEACHER_WEIGHT = 0.25


class _Batch(NamedTuple):
    tokens: list[list[int]]
    # NaN where unknown.
    labels: Tensor
    soft_labels: Tensor


def fine_tune(
    model: Classifier, examples: Sequence[Example], rate: float, checkpoint: Path, *, epochs: int = 1
) -> None:
    samples = [Sample(example.spelling, example) for example in examples]
    distil(model, lambda _: samples, None, rate, checkpoint, epochs=epochs)


def distil(
    model: Classifier,
    draw: Callable[[int], Sequence[Sample]],
    teacher: Callable[[Sequence[str]], Floats] | None,
    rate: float,
    checkpoint: Path,
    *,
    epochs: int,
) -> None:
    """`draw` gives each epoch's samples. `teacher` gives NaN for a text that it has not scored."""

    def epoch_batches(rng: Epoch) -> list[_Batch]:
        samples = draw(rng.number)
        texts = [sample.spelling for sample in samples]
        tokens = model.tokenise(texts)
        labels = torch.tensor([sample.example.targets for sample in samples], dtype=torch.float32)
        soft = torch.full((len(samples), OUTPUTS), torch.nan)
        if teacher:
            # The teacher learned the benchmarks alone, so it knows none of our categories.
            soft[:, OFFENSIVE:] = torch.from_numpy(teacher(texts))[:, OFFENSIVE:]
            soft[:, OFFENSIVE] = soft[:, OFFENSIVE].sigmoid()
        groups = token_batches(tokens, rng.sample(range(len(samples)), len(samples)), _BATCH_TOKENS)
        rng.shuffle(groups)
        return [_Batch([tokens[index] for index in group], labels[group], soft[group]) for group in groups]

    def loss_of(batch: _Batch, _progress: float) -> Tensor:
        device = device_of(model)
        outputs = model(*(part.to(device) for part in pad(batch.tokens)))
        labels, soft = batch.labels.to(device), batch.soft_labels.to(device)
        return (_loss(outputs, labels) + _TEACHER_WEIGHT * _loss(outputs, soft)) / 32

    weights = [weight for weight in model.encoder.parameters() if weight.requires_grad]
    groups = [{"params": weights, "lr": rate}, {"params": model.head.parameters(), "lr": 3e-4}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    with fast_linears(model.encoder):
        fit(model, optimiser, epoch_batches, loss_of, epochs=epochs, checkpoint=checkpoint)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    known = ~targets[:, SEVERITY].isnan()
    squared = (outputs[known, SEVERITY] - targets[known, SEVERITY]).square().sum()
    return cross_entropy(outputs[:, :SEVERITY], targets[:, :SEVERITY]).sum() + _SEVERITY_WEIGHT * squared
