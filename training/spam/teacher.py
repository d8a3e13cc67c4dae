"""Fine-tunes BERT on the six categories, with a probe on every layer for the student to learn from."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from localguard.core.categories import LEARNED
from training.data.rows import Row, targets
from training.encoders import TextModel, convolved_linears, freeze, mean_state, pad, token_batches
from training.loop import device_of, fit
from training.losses import cross_entropy
from training.spam.recipe import Recipe

MAX_TOKENS = 48
_BATCH_TOKENS = 640
# The chance that an epoch takes a line: unwanted, unsure, harmless. Easy harmless lines teach little.
_CHANCES = {
    "written": (0.4, 0, 0.25),
    "generated": (0.25, 0, 0.15),
    "chineseharm": (0.15, 0.02, 0.1),
    "cold": (0.3, 0.01, 0.02),
    "swsr": (0.3, 0.01, 0.02),
}
_REAL_CHANCES = (1.0, 0.1, 0.04)
_HARD_LINES_CHANCE = 0.6


class Teacher(TextModel):
    def __init__(self, pretrained: str, layers: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(pretrained)
        self.encoder = AutoModel.from_pretrained(
            pretrained, num_hidden_layers=layers, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        # The last probe is the classifier itself.
        self.probes = nn.ModuleList(
            nn.Linear(self.encoder.config.hidden_size, len(LEARNED)) for _ in range(layers)
        )
        for probe in self.probes:
            nn.init.constant_(probe.get_parameter("bias"), -2.5)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Logits: [lines, layers, categories]."""
        *lower, top = self.encoder(tokens, attention_mask=mask, output_hidden_states=True).hidden_states[1:]
        pooled = [mean_state(state, mask) for state in (*(state.detach() for state in lower), top)]
        return torch.stack([probe(state) for probe, state in zip(self.probes, pooled, strict=True)], dim=1)

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]


def train_teacher(rows: Sequence[Row], hard: Sequence[bool], recipe: Recipe, checkpoint: Path) -> Teacher:
    """`hard` marks the lines that a linear model finds suspicious."""
    torch.manual_seed(0)
    teacher = Teacher(recipe.teacher, recipe.teacher_layers)
    freeze(teacher.encoder, recipe.teacher_layers // 4)
    tokens = teacher.tokenise([row.normalised for row in rows])
    truth = torch.from_numpy(targets(rows))
    chances = [
        _chance(row, is_hard, len(line)) for row, is_hard, line in zip(rows, hard, tokens, strict=True)
    ]

    def epoch_batches(rng: random.Random) -> list[list[int]]:
        taken = [index for index, chance in enumerate(chances) if rng.random() < chance]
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
        {"params": teacher.probes.parameters(), "lr": 5e-4},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    with convolved_linears(teacher.encoder):
        fit(teacher, optimiser, epoch_batches, loss_of, epochs=recipe.teacher_epochs, checkpoint=checkpoint)
    return teacher


def _chance(row: Row, is_hard: bool, length: int) -> float:
    unwanted, unsure, harmless = _CHANCES.get(row.sample, _REAL_CHANCES)
    if row.labels:
        return unwanted
    if row.harmless and is_hard and row.sample not in _CHANCES:
        return _HARD_LINES_CHANCE * min(1, 24 / length)
    return (unsure if row.unsure or "abuse" in row.unknown else harmless) * min(1, 24 / length)
