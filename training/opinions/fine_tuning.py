"""Trains a `Parser` with the paper's loss: the graph's, plus half of each auxiliary task's."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from localguard.core.opinion import POLARITIES
from localguard.detectors.opinion.graph import (
    EXPRESSION,
    HOLDER,
    LABELS,
    NEGATIVE,
    POLARITY,
    POSITIVE,
    TARGET,
)
from localguard.text.spans import Span
from training.common.encoders import fast_linears, pad, token_batches
from training.common.loop import device_of, fit
from training.data.rows import Floats
from training.opinions.network import ROLES, Parser
from training.opinions.sentences import Parts, Sentence

AUXILIARY_WEIGHT = 0.5
_HEAD_RATE = 2e-3
_SPARED_WEIGHT = 0.5
_IGNORED = -100


class Sample(NamedTuple):
    sentence: Sentence
    # The positions of one name, which the model does not get to read.
    masked: Parts = ()


def gold_graph(sentence: Sentence, pieces: Sequence[Span], size: int) -> tuple[Floats, Floats, NDArray]:
    """The arcs and their weights in the loss, both [from, to, label], and each piece's role."""
    arcs, weights = np.zeros((2, size, size, len(LABELS)), dtype=np.float32)
    roles, inner = np.full(size, _IGNORED), slice(1, 1 + len(pieces))
    roles[inner], weights[0, inner, EXPRESSION] = ROLES - 1, 1
    for opinion in sentence.opinions:
        holder, target, expression = (_pieces_in(parts, pieces) for parts in opinion[:3])
        if not expression:
            continue
        polarity = POSITIVE + POLARITIES.index(opinion.polarity)
        # A long expression counts little more than a short one.
        share = len(expression) ** -0.7
        weights[expression, inner, :POSITIVE] = share
        for label, ends in ((EXPRESSION, expression), (HOLDER, holder), (TARGET, target)):
            arcs[np.ix_(expression, ends, [label])] = 1
            roles[ends] = label
        arcs[0, expression, EXPRESSION] = arcs[0, expression, polarity] = 1
        weights[0, expression, POLARITY] = share
        arcs[np.ix_(expression, target, [polarity])] = 1
        weights[np.ix_(expression, target, LABELS[POLARITY])] = share / max(1, len(target)) ** 0.5
        # Which expression a piece belongs to matters only beside its neighbours.
        weights[expression, inner, EXPRESSION] *= 0.3
    # Pity and rebuttals use harsh words, and none of them is held against the name.
    if sentence.source == "written" and not sentence.opinions:
        spared = _pieces_in(sentence.names, pieces)
        weights[inner, spared, NEGATIVE] = _SPARED_WEIGHT / max(1, len(spared))
    return arcs, weights, roles


def fine_tune(
    parser: Parser,
    shown: Sequence[Sample],
    rate: float,
    batch_tokens: int,
    checkpoint: Path,
    auxiliary: float = AUXILIARY_WEIGHT,
    head_rate: float | None = None,
) -> None:
    """One pass over `shown`, which may repeat sentences. `auxiliary` weighs the auxiliary tasks."""
    cut = [
        (sentence, passage)
        for sentence, masked in shown
        for passage in parser.passages(sentence.text, masked)
    ]
    tokens = [passage.tokens for _, passage in cut]

    def epoch_batches(rng: random.Random) -> list[list[int]]:
        batches = token_batches(tokens, rng.sample(range(len(cut)), len(cut)), batch_tokens)
        rng.shuffle(batches)
        return batches

    def loss_of(batch: list[int], _progress: float) -> Tensor:
        device = device_of(parser)
        padded, mask = (part.to(device) for part in pad([tokens[index] for index in batch]))
        graphs = [gold_graph(cut[index][0], cut[index][1].spans, padded.shape[1]) for index in batch]
        arcs, weights, roles = (
            torch.from_numpy(np.stack(part)).to(device) for part in zip(*graphs, strict=True)
        )
        tones = torch.tensor([POLARITIES.index(cut[index][0].tone) for index in batch], device=device)
        arc_logits, role_logits, tone_logits = parser.outputs(padded, mask)
        graph = functional.binary_cross_entropy_with_logits(arc_logits, arcs, weights, reduction="sum")
        role = functional.cross_entropy(role_logits.transpose(1, 2), roles, reduction="sum")
        tone = functional.cross_entropy(tone_logits, tones)
        return graph / batch_tokens + auxiliary * (role / batch_tokens + tone)

    encoder = [weight for weight in parser.encoder.parameters() if weight.requires_grad]
    heads = [weight for name, weight in parser.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": encoder, "lr": rate}, {"params": heads, "lr": head_rate or _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    with fast_linears(parser.encoder):
        fit(parser, optimiser, epoch_batches, loss_of, epochs=1, checkpoint=checkpoint)


def _pieces_in(parts: Parts, pieces: Sequence[Span]) -> list[int]:
    """Counted from the root. A piece belongs to a span that holds half of it, or that lies within it."""
    return [
        number
        for number, (low, high) in enumerate(pieces, 1)
        if any(min(high, end) - max(low, start) >= min((high - low) / 2, end - start) for start, end in parts)
    ]
