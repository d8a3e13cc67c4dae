"""Losses for targets in which NaN means unknown."""

from torch import Tensor
from torch.nn import functional


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, summed over the last axis."""
    targets = targets.expand_as(logits)
    each = functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), reduction="none")
    return (each * ~targets.isnan()).sum(-1)
