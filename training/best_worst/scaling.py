"""Makes the 4-tuples, and turns the choices made in them into scores."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from localguard.core.errors import BadInputError

SIZE = 4
# Fewer do not make twice as many different tuples.
_FEWEST_ITEMS = 6
_PATTERNS_TRIED = 200


class Choice(NamedTuple):
    items: tuple[str, ...]
    # The items with the most and the least of what is measured.
    best: str
    worst: str


class Reliability(NamedTuple):
    pearson: float
    spearman: float


def make_tuples(items: Iterable[str], seed: int) -> list[tuple[str, ...]]:
    """Twice as many different tuples as items, with each item in eight of them.

    The items stand shuffled in a ring, and two patterns of four positions each go once around it. Where the
    distances within the patterns all differ, no two items meet twice.
    """
    rng, ring = random.Random(seed), list(dict.fromkeys(items))
    count = len(ring)
    if count < _FEWEST_ITEMS:
        raise BadInputError(f"It takes at least {_FEWEST_ITEMS} different items, and there are {count}.")
    rng.shuffle(ring)

    def variety(patterns: list[list[int]]) -> tuple[int, int]:
        turns = {frozenset((at - first) % count for at in each) for each in patterns for first in each}
        return len(turns), len({(a - b) % count for each in patterns for a, b in permutations(each, 2)})

    tried = ([rng.sample(range(count), SIZE) for _ in range(2)] for _ in range(_PATTERNS_TRIED))
    tuples = [
        tuple(ring[(turn + at) % count] for at in rng.sample(pattern, SIZE))
        for pattern in max(tried, key=variety)
        for turn in range(count)
    ]
    rng.shuffle(tuples)
    return tuples


def scores(choices: Iterable[Choice], skipped: Collection[str] = ()) -> dict[str, float]:
    """The share of its repeats in which an item was best, less the share in which it was worst."""
    seen: Counter[str] = Counter()
    balance: Counter[str] = Counter()
    for items, best, worst in choices:
        seen.update(items)
        balance[best] += 1
        balance[worst] -= 1
    return {item: balance[item] / count for item, count in seen.items() if item not in skipped}


def split_half_reliability(
    choices: Iterable[Choice], skipped: Collection[str] = (), trials: int = 100
) -> Reliability | None:
    """Each tuple's choices are dealt at random into two halves, whose scores are then correlated.

    None where no tuple was judged twice, or where a half's scores are all alike.
    """
    by_tuple = defaultdict(list)
    for choice in choices:
        by_tuple[tuple(sorted(choice.items))].append(choice)
    repeated = [group for group in by_tuple.values() if len(group) > 1]
    rng, correlations = random.Random(0), []
    for _ in range(trials):
        halves: tuple[list[Choice], list[Choice]] = [], []
        for group in repeated:
            rng.shuffle(group)
            for position, choice in enumerate(group, rng.getrandbits(1)):
                halves[position % 2].append(choice)
        first, second = (scores(half, skipped) for half in halves)
        pair = list(first.values()), [second[item] for item in first]
        if all(len(set(values)) > 1 for values in pair):
            correlations.append((np.corrcoef(*pair)[0, 1], spearmanr(*pair).statistic))
    return Reliability(*np.mean(correlations, 0).tolist()) if correlations else None
