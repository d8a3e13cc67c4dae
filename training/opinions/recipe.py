"""The sizes of one training run. The defaults are those of the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    teacher: str = "FacebookAI/xlm-roberta-base"
    # The lowest of its layers, and how many of those stay as they are.
    teacher_layers: int = 9
    frozen_layers: int = 4
    # Multiply how often each model sees each sentence.
    teacher_repeats: float = 1.0
    student_repeats: float = 1.0
    # How many sentences the masked language model rewrites, and how many unlabelled ones the teacher parses.
    rewritten: int = 4000
    parsed: int = 8000
    # The student starts from the lowest layers of this encoder.
    student: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    student_layers: int = 6
    vocabulary: int = 17_000
