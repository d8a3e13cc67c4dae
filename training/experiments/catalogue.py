"""The experiments by name, which is also that of their table in the README."""

from collections.abc import Callable

from training.experiments.context import context
from training.experiments.opinions.tables import opinions
from training.experiments.public import public
from training.experiments.recipe import Recipe
from training.experiments.ruddit.tables import best_worst, ruddit
from training.experiments.transfer.tables import danish, distances, sizes, zero_shot
from training.experiments.trials import Experiment

EXPERIMENTS: dict[str, Callable[[Recipe], Experiment]] = {
    "zero-shot": zero_shot,
    "distances": distances,
    "sizes": sizes,
    "danish": danish,
    "best-worst": best_worst,
    "ruddit": ruddit,
    "opinions": opinions,
    "public": public,
    "context": context,
}
