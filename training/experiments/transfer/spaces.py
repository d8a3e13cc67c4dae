"""How far apart the languages lie in mBERT, before any fine-tuning."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from sklearn.manifold import TSNE
from torch import nn

from training.common.metrics import Estimate
from training.data.corpus import Sources
from training.data.rows import Floats
from training.experiments.transfer.languages import spellings, splits
from training.experiments.trials import SEED, Findings, Trial
from training.offense.network import Classifier


@dataclass(frozen=True)
class Spaces(Trial):
    encoder: str
    layers: int
    lines: int
    draws: int = 40

    def run(self, sources: Sources, work: Path) -> Findings:
        judge = Classifier(self.encoder, self.layers).eval()
        judge.add_module("head", nn.Identity())
        clouds = {
            language: judge.predict(spellings(split.training[: self.lines]))
            for language, split in splits(sources.upstream).items()
        }
        flat = TSNE(metric="cosine", random_state=SEED).fit_transform(np.concatenate(list(clouds.values())))
        ends = np.cumsum([len(cloud) for cloud in clouds.values()])
        return Findings(
            estimates=self._distances(clouds),
            numbers={
                f"{first} {second}": round(1 - float(_centre(clouds[first]) @ _centre(clouds[second])), 4)
                for first, second in product(clouds, repeat=2)
            },
            points={
                language: " ".join(f"{value:.1f}" for value in part.ravel())
                for language, part in zip(clouds, np.split(flat, ends[:-1]), strict=False)
            },
        )

    def _distances(self, clouds: Mapping[str, Floats]) -> dict[str, Estimate]:
        """Between random halves, so that a language's distance from itself shows what chance alone gives."""
        rng, half = np.random.default_rng(SEED), min(map(len, clouds.values())) // 2
        draws = [
            {
                language: [merge_heights(part) for part in np.split(rng.permutation(cloud)[: 2 * half], 2)]
                for language, cloud in clouds.items()
            }
            for _ in range(self.draws)
        ]
        estimates = {}
        for pair in product(clouds, repeat=2):
            first, second = sorted(pair)
            each = [bottleneck(draw[first][0], draw[second][1]) for draw in draws]
            low, high = np.percentile(each, (2.5, 97.5)).tolist()
            estimates[" ".join(pair)] = Estimate(float(np.mean(each)), low, high, half)
        return estimates


def merge_heights(cloud: Floats) -> NDArray[np.float64]:
    """The Vietoris-Rips persistence diagram in dimension 0: the distances at which clusters join.

    The cloud is centred and put on the unit sphere first, so that only its shape counts.
    """
    centred = cloud - cloud.mean(0)
    return linkage(centred / np.linalg.norm(centred, axis=1, keepdims=True), "single")[:, 2]


def bottleneck(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """The distance of two equally long diagrams, by which Patra et al. (2019) approximate Gromov-Hausdorff's.

    The best matching pairs the highest points in order, and drops the rest at half their height.
    """
    heights = -np.sort(-np.array([first, second]))
    paired = np.maximum.accumulate(np.abs(heights[0] - heights[1]))
    return float(np.maximum(np.append(0, paired), np.append(heights.max(0) / 2, 0)).min())


def _centre(cloud: Floats) -> Floats:
    return cloud.mean(0) / np.linalg.norm(cloud.mean(0))
