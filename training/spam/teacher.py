"""Fine-tunes an encoder on the six categories, with a probe on every layer for the student to learn from."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from localguard.core.categories import LEARNED
from training.common.encoders import TextModel, fast_linears, freeze, mean_state, pad, token_batches
from training.common.loop import device_of, fit
from training.common.losses import cross_entropy
from training.data.rows import Row, targets
from training.spam.recipe import Recipe

MAX_TOKENS = 48
_BATCH_TOKENS = 900
# How much a line of each source is worth to the teacher: unwanted, unsure, harmless.
_WEIGHTS = {
    "written": (0.3, 0, 0.3),
    "generated": (0.2, 0, 0.15),
    "chineseharm": (0.1, 0.02, 0.1),
    "cold": (0.2, 0.02, 0.02),
    "swsr": (0.2, 0.02, 0.02),
}
_REAL_WEIGHTS = (1.0, 0.25, 0.02)
_HARD_LINES_WEIGHT = 0.5
# Junk is plentiful, and easy for the linear model.
_JUNK_WEIGHT = 0.2
# A small corpus is seen at most this often.
_MOST_PASSES = 2


class Teacher(TextModel):
    def __init__(self, tokenizer: Tokenizer, encoder: Any) -> None:
        super().__init__()
        self.tokenizer, self.encoder = tokenizer, encoder
        # The last probe is the classifier itself.
        self.probes = nn.ModuleList(
            nn.Linear(self.encoder.config.hidden_size, len(LEARNED))
            for _ in range(encoder.config.num_hidden_layers)
        )
        for probe in self.probes:
            nn.init.constant_(probe.get_parameter("bias"), -2.5)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Logits: [lines, layers, categories]."""
        *lower, top = self.encoder(tokens, attention_mask=mask, output_hidden_states=True).hidden_states[1:]
        pooled = [mean_state(state, mask) for state in (*(state.detach() for state in lower), top)]
        return torch.stack([probe(state) for probe, state in zip(self.probes, pooled, strict=True)], dim=1)

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        lines = (encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts)))
        return [line if len(line) <= MAX_TOKENS else [*line[: MAX_TOKENS - 1], line[-1]] for line in lines]


def train_teacher(
    teacher: Teacher, rows: Sequence[Row], hard: Sequence[bool], recipe: Recipe, checkpoint: Path
) -> Teacher:
    """`hard` marks the lines that a linear model finds suspicious."""
    # The second stage knows the task already, so only its probes have anything to learn.
    is_trained = recipe.learns_from_second_stage
    freeze(teacher.encoder, recipe.teacher_layers // (1 if is_trained else 3))
    tokens = teacher.tokenise([row.normalised for row in rows])
    truth = torch.from_numpy(targets(rows))
    lengths = np.array(list(map(len, tokens)))
    weights = np.array(list(map(_weight, rows, hard))) * np.minimum(1, 24 / lengths)
    repeats = np.minimum(_MOST_PASSES, weights * recipe.teacher_tokens / (weights @ lengths)).tolist()

    def epoch_batches(rng: random.Random) -> list[list[int]]:
        taken = [index for index, mean in enumerate(repeats) for _ in range(int(mean + rng.random()))]
        rng.shuffle(taken)
        batches = token_batches(tokens, taken, _BATCH_TOKENS)
        rng.shuffle(batches)
        return batches

    def loss_of(batch: list[int], _progress: float) -> Tensor:
        device = device_of(teacher)
        logits = teacher(*(part.to(device) for part in pad([tokens[index] for index in batch])))
        return cross_entropy(logits, truth[batch, None].to(device)).sum() / 40

    groups = [
        {"params": [weight for weight in teacher.encoder.parameters() if weight.requires_grad], "lr": 7e-5},
        {"params": teacher.probes.parameters(), "lr": 3e-3 if is_trained else 5e-4},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    with fast_linears(teacher.encoder):
        fit(teacher, optimiser, epoch_batches, loss_of, epochs=1, checkpoint=checkpoint)
    return teacher


def _weight(row: Row, is_hard: bool) -> float:
    unwanted, unsure, harmless = _WEIGHTS.get(row.sample, _REAL_WEIGHTS)
    weight = unwanted if row.labels else unsure if row.unsure or "abuse" in row.unknown else harmless
    if row.harmless and is_hard and row.sample not in _WEIGHTS:
        weight = _HARD_LINES_WEIGHT
    return weight * (_JUNK_WEIGHT if {*row.labels, *row.unsure} == {"junk"} else 1)
