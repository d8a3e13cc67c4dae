"""The sizes of one training run. The defaults are those of the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    teacher: str = "google-bert/bert-base-multilingual-cased"
    # The lowest of its layers.
    teacher_layers: int = 8
    # How many tokens it is trained on, and how many it then scores for the student.
    teacher_tokens: int = 300_000
    scored_tokens: int = 600_000
    # The student starts from the lowest layers of this encoder.
    student: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    student_layers: int = 6
    vocabulary: int = 31_000
    # Multiplies how often the student sees each line.
    repeats: float = 1.0
    # The repeats are spread over this many draws, each with fresh disguises.
    epochs: int = 12
