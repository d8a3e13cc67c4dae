"""The sizes of one training run. The defaults are those of the shipped model."""

from dataclasses import dataclass, replace

# In place of an encoder's name: the second stage, which has learned from all the labels.
SECOND_STAGE = "second-stage"
# The same as it was exported, which saves training it again.
SHIPPED_SECOND_STAGE = "shipped"
# Without real labels the second stage has little to pass on.
PUBLIC_TEACHER = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class Recipe:
    teacher: str = SECOND_STAGE
    # The lowest of its layers, and how many tokens it is fine-tuned on.
    teacher_layers: int = 6
    teacher_tokens: int = 200_000
    # It scores this many lines, the most suspicious first. The linear model answers alone for the rest.
    teacher_lines: int = 130_000
    # The share of one epoch that the architecture search sees.
    search_share: float = 0.2
    epochs: int = 5
    ngram_buckets: int = 150_000

    @property
    def learns_from_second_stage(self) -> bool:
        return self.teacher in (SECOND_STAGE, SHIPPED_SECOND_STAGE)

    def for_public_data(self) -> "Recipe":
        """That teacher has yet to learn the task, so it gets more tokens."""
        if not self.learns_from_second_stage:
            return self
        return replace(self, teacher=PUBLIC_TEACHER, teacher_tokens=900_000)
