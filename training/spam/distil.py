"""Trains a student on labels, on the teacher's opinion and on the teacher's probes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from localguard.core.categories import LEARNED
from localguard.detectors.spam.features import WINDOW, Vocabulary, equal_width_batches
from training.common.loop import device_of, fit
from training.common.losses import cross_entropy
from training.data.rows import OTHER_SOURCES, Floats
from training.spam.network import Student
from training.spam.samples import BATCH_LINES, Batch, Samples

# Where a line has both a label and the teacher's opinion.
_LABEL_WEIGHT = 0.65
_PROBE_WEIGHT = 0.15
# A batch holds one width, so its statistics are biased. The network finishes on the running ones.
_FREEZE_NORMS_AT = 0.3
_POLISH_RATE = 0.2
# Nearly all their examples come from other sources, so an offset would explain them away.
_SCARCE = ("lewd", "ad")


def answer_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Cross-entropy is linear in its target, so this is the weighted sum of the two losses."""
    labels, soft = batch.labels, batch.soft_labels
    blend = _LABEL_WEIGHT * labels + (1 - _LABEL_WEIGHT) * soft
    target = torch.where(labels.isnan(), soft, torch.where(soft.isnan(), labels, blend))
    return cross_entropy(logits, target).sum() / BATCH_LINES


def probe_loss(cell_logits: Sequence[Tensor], batch: Batch) -> Tensor:
    """AdaBERT's task distillation: each cell imitates its share of the teacher's depth.

    A teacher's probe counts for more on the lines where it is nearer the truth.
    """
    cells, layers = len(cell_logits), batch.probe_labels.shape[1]
    matched = batch.probe_labels[:, [-(-(cell + 1) * layers // cells) - 1 for cell in range(cells)]]
    truth = torch.where(batch.labels.isnan(), batch.soft_labels, batch.labels)[:, None]
    trust = (-cross_entropy(matched.nan_to_num(0.5).logit(1e-6), truth)).softmax(1)
    return (
        _PROBE_WEIGHT
        * (trust * cross_entropy(torch.stack(list(cell_logits), 1), matched)).sum()
        / BATCH_LINES
    )


def student_optimiser(model: nn.Module, *more_groups: dict[str, object]) -> torch.optim.Optimizer:
    tables = [weight for name, weight in model.named_parameters() if name.startswith("embeddings.")]
    layers = [weight for name, weight in model.named_parameters() if not name.startswith("embeddings.")]
    groups = [{"params": layers, "lr": 2e-3, "weight_decay": 0.05}, {"params": tables, "lr": 3e-3}]
    return torch.optim.AdamW([*groups, *more_groups], weight_decay=0.02, eps=1e-6, fused=True)


class _SourceOffsets(nn.Module):
    """Half the lines that we write are unwanted. This learns such odds, so that the student does not take a
    source's style for guilt. It is dropped after training."""

    def __init__(self) -> None:
        super().__init__()
        self.offsets = nn.Parameter(torch.zeros(len(OTHER_SOURCES), len(LEARNED)))

    def forward(self, sources: Tensor) -> Tensor:
        return sources @ self.offsets * sources.new_tensor([name not in _SCARCE for name in LEARNED])


def train_student(model: nn.Module, samples: Samples, epochs: int, checkpoint: Path) -> None:
    """`model` is a `Student`, or a baseline with the same inputs."""
    norms = [module for module in model.modules() if isinstance(module, nn.BatchNorm2d)]
    offsets = _SourceOffsets()

    def loss_of(shown: list[tuple[int, str]], progress: float) -> Tensor:
        for norm in norms:
            norm.train(progress < _FREEZE_NORMS_AT and not samples.polishing)
        batch = samples.tensors(shown, device_of(model))
        if isinstance(model, Student) and model.cells:
            states = model.states(batch.characters, batch.ngrams)
            logits, probes = model.head(states[-1]), probe_loss(model.probe_logits(states), batch)
        else:
            logits, probes = model(batch.characters, batch.ngrams), batch.sources.new_zeros(())
        return answer_loss(logits + offsets(batch.sources), batch) + probes

    optimiser = student_optimiser(model, {"params": offsets.parameters(), "lr": 1e-2})
    if samples.polishing:
        for group in optimiser.param_groups[:-1]:
            group["lr"] *= _POLISH_RATE
    fit(
        nn.ModuleList([model, offsets]),
        optimiser,
        samples.epoch,
        loss_of,
        epochs=epochs,
        checkpoint=checkpoint,
    )


@torch.inference_mode()
def predict(model: nn.Module, vocabulary: Vocabulary, texts: Sequence[str]) -> Floats:
    """Logits in PyTorch, on each text's first window."""
    windows = [text[:WINDOW] for text in texts]
    logits = np.empty((len(texts), len(LEARNED)), dtype=np.float32)
    for batch in equal_width_batches(windows, BATCH_LINES):
        characters = vocabulary.encode([windows[index] for index in batch])
        inputs = (
            torch.from_numpy(array).to(device_of(model))
            for array in (characters, vocabulary.ngrams(characters))
        )
        logits[batch] = model(*inputs).cpu().numpy()
    return logits
