"""The two plots of the transfer experiments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from training.experiments.transfer.languages import LANGUAGES
from training.experiments.trials import Result


def plot_spaces(points: Mapping[str, str], path: Path) -> None:
    figure = Figure(figsize=(7, 5.2), layout="constrained")
    axes = figure.subplots()
    for language, name in LANGUAGES.items():
        places = np.array(points[language].split(), dtype=float).reshape(-1, 2)
        axes.scatter(places[:, 0], places[:, 1], s=5, alpha=0.6, linewidths=0, label=name)
    axes.set(xticks=[], yticks=[], title="t-SNE of mBERT's sentence vectors")
    figure.legend(loc="outside right center", markerscale=3, frameon=False)
    figure.savefig(path, dpi=100)


def plot_sizes(results: Sequence[Result], path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes, lines = figure.subplots(), [result.numbers["training lines"] for result in results]
    for language, name in LANGUAGES.items():
        axes.plot(lines, [result.estimates[language].value for result in results], marker="o", label=name)
    axes.set(xscale="log", xlabel="English training lines", ylabel="macro-F1 on the test set")
    axes.set_xticks(lines, [f"{count:,.0f}" for count in lines])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=100)
