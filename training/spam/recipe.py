"""The sizes of one training run. The defaults made the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    teacher: str = "google-bert/bert-base-chinese"
    teacher_layers: int = 8
    teacher_epochs: int = 2
