"""The sizes of one training run. The defaults are those of the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    teacher: str = "google-bert/bert-base-chinese"
    # The lowest of its layers. Two cores fine-tune eight in under an hour.
    teacher_layers: int = 8
    teacher_epochs: int = 2
    # BERT scores every unlabelled line, and this many of the most suspicious labelled ones.
    teacher_lines: int = 40_000
    # The share of one epoch that the architecture search sees.
    search_share: float = 0.3
    epochs: int = 6
    ngram_buckets: int = 120_000
