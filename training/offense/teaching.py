"""Fine-tunes a `Judge` on labels, and on a teacher's outputs where it has them."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from localguard.detectors.offense.model import SEVERITY
from training.data.rows import Floats
from training.encoders import convolved_linears, pad, token_batches
from training.loop import device_of, fit
from training.losses import cross_entropy
from training.offense.network import Judge
from training.offense.sets import Example

_BATCH_TOKENS = 900
# The squared errors of a degree are far smaller than cross-entropies.
_SEVERITY_WEIGHT = 6
_TEACHER_WEIGHT = 0.25


def teach(
    judge: Judge,
    shown: Sequence[Example],
    rate: float,
    checkpoint: Path,
    teacher: Floats | None = None,
    *,
    epochs: int = 1,
) -> None:
    """`shown` may repeat lines. `teacher` has a row for each, NaN where it gave none."""
    tokens = judge.tokenise([example.spelling for example in shown])
    truth = torch.tensor([example.targets for example in shown], dtype=torch.float32)
    opinion = torch.full_like(truth, torch.nan) if teacher is None else torch.tensor(teacher)
    opinion[:, :SEVERITY] = opinion[:, :SEVERITY].sigmoid()

    def epoch_batches(rng: random.Random) -> list[list[int]]:
        batches = token_batches(tokens, rng.sample(range(len(shown)), len(shown)), _BATCH_TOKENS)
        rng.shuffle(batches)
        return batches

    def loss_of(batch: list[int], _progress: float) -> Tensor:
        device = device_of(judge)
        outputs = judge(*(part.to(device) for part in pad([tokens[index] for index in batch])))
        labels, soft = truth[batch].to(device), opinion[batch].to(device)
        return (_loss(outputs, labels) + _TEACHER_WEIGHT * _loss(outputs, soft)) / 32

    weights = [weight for weight in judge.encoder.parameters() if weight.requires_grad]
    groups = [{"params": weights, "lr": rate}, {"params": judge.head.parameters(), "lr": 3e-4}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    with convolved_linears(judge.encoder):
        fit(judge, optimiser, epoch_batches, loss_of, epochs=epochs, checkpoint=checkpoint)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    known = ~targets[:, SEVERITY].isnan()
    squared = (outputs[known, SEVERITY] - targets[known, SEVERITY]).square().sum()
    return cross_entropy(outputs[:, :SEVERITY], targets[:, :SEVERITY]).sum() + _SEVERITY_WEIGHT * squared
