"""The paper's comparison on the dev set, and what the search and the distillation each add."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support
from torch import nn

from localguard.core.categories import BALANCED
from localguard.core.resources import MODELS
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.thresholds import levels_of
from training.common.metrics import average_precisions, judged
from training.common.options import data_command
from training.common.speed import hardware, lines_a_second
from training.common.tables import publish, table
from training.common.thresholds import fit_thresholds
from training.data.corpus import Sources
from training.data.rows import Floats, Row
from training.evaluation.blocklist import blocklists
from training.evaluation.product import Flags, development_set, natural_rates
from training.experiments.baselines import BiLstm, NaiveBayes, stored_bytes
from training.experiments.trials import PAGE
from training.spam.cells import NO_CELLS, Architecture, Edge
from training.spam.distil import predict
from training.spam.network import PlainEmbeddings, Student
from training.spam.recipe import Recipe
from training.spam.run import Run
from training.spam.samples import Samples

_STEERING = ("abuse", "quarrel", "junk")
_OURS = "AdaBERT-TextCNN, shipped int8"
Judge = Callable[[Sequence[str]], Floats]


@dataclass
class Result:
    name: str
    logits: Floats | None
    hidden: Flags
    stored_bytes: int
    lines_a_second: float


class Comparison:
    def __init__(self, run: Run, epochs: int) -> None:
        self.run, self.epochs = run, epochs
        self.dev = development_set(run.sources)
        self.timed = [row.normalised for row in self.dev if row.kind == "danmaku" and row.sample == "random"]

    def rivals(self, models: Path) -> Iterator[Result]:
        run = self.run
        for name, blocklist in blocklists(run.sources).items():
            hidden = np.array(blocklist.hides([row.text for row in self.dev]))
            speed = lines_a_second(blocklist.hides, self.timed, 1)
            yield Result(f"keyword list `{name}`", None, hidden, blocklist.stored_bytes, speed)
        bayes = NaiveBayes([row for row in run.corpus.labelled if row.is_real])
        yield self._measure("naive Bayes", bayes.logits, stored_bytes(bayes))
        yield self._measure("TF-IDF, logistic regression", run.linear.logits, stored_bytes(run.linear))
        torch.manual_seed(0)
        yield self._network("BiLSTM", BiLstm(run.vocabulary), self._labels_alone())
        yield self._network(
            "plain TextCNN", Student(PlainEmbeddings(run.vocabulary), NO_CELLS), self._labels_alone()
        )

        def bert(texts: Sequence[str]) -> Floats:
            return run.bert_logits(texts)[:, -1]

        def ensemble(texts: Sequence[str]) -> Floats:
            return run.ensemble.logits(bert(texts), run.linear.logits(texts))

        speed = lines_a_second(run.teacher.predict, self.timed[::10], 2)
        yield self._measure("BERT", bert, stored_bytes(run.teacher), speed)
        yield self._measure(
            "teacher: BERT and TF-IDF", ensemble, stored_bytes(run.teacher) + stored_bytes(run.linear), speed
        )
        size = (models / "spam" / "model.onnx").stat().st_size
        yield self._measure(_OURS, SpamModel(models / "spam").logits, size)

    def ablations(self) -> Iterator[Result]:
        run, found = self.run, self.run.architecture
        chain = [Edge(node, node + 1, "conv3") for node in (1, 2, 3)]
        for name, architecture, samples in (
            ("no cells, labels alone", NO_CELLS, self._labels_alone()),
            ("no cells, distilled", NO_CELLS, run.samples),
            ("a chain of convolutions, distilled", Architecture(cells=found.cells, edges=chain), run.samples),
            ("searched cells, distilled", found, run.samples),
        ):
            yield self._network(name, Student(run.embeddings(), architecture), samples)

    def _labels_alone(self) -> Samples:
        samples, count = self.run.samples, len(self.run.corpus.labelled)
        return replace(
            samples,
            rows=samples.rows[:count],
            logits=np.full_like(samples.logits[:count], np.nan),
            probe_logits=np.full_like(samples.probe_logits[:count], np.nan),
        )

    def _network(self, name: str, model: nn.Module, samples: Samples) -> Result:
        self.run.train(name, model, samples, self.epochs)
        return self._measure(name, partial(predict, model, self.run.vocabulary), stored_bytes(model))

    def _measure(self, name: str, judge: Judge, size: int, speed: float | None = None) -> Result:
        """Every model gets its level 2 thresholds as the shipped one does, on the held-out videos."""
        held_out = self.run.corpus.held_out
        thresholds = fit_thresholds(held_out, judge([row.normalised for row in held_out]))
        logits = judge([row.normalised for row in self.dev])
        levels = levels_of(thresholds.calibrate(logits), [row.kind for row in self.dev], thresholds.log_odds)
        return Result(
            name, logits, levels.min(1) <= BALANCED, size, speed or lines_a_second(judge, self.timed)
        )


def results_table(title: str, results: Sequence[Result], dev: Sequence[Row]) -> str:
    counted = np.array(
        [row.kind == "danmaku" and row.sample == "random" and bool(row.labels or row.harmless) for row in dev]
    )
    unwanted = np.array([bool(row.labels) for row in dev])[counted]

    def line(result: Result) -> tuple[str, ...]:
        precision, recall, f1, _ = precision_recall_fscore_support(
            unwanted, result.hidden[counted], average="binary", zero_division=0
        )
        precisions = {} if result.logits is None else average_precisions(dev, result.logits)
        return (
            result.name,
            *(f"{value:.3f}" for value in (precision, recall, f1)),
            f"{natural_rates(dev, result.hidden)[1].value:.2%}",
            *(f"{precisions[name]:.3f}" if name in precisions else "" for name in _STEERING),
            f"{result.stored_bytes / 1e6:.2f}",
            f"{result.lines_a_second:,.0f}",
        )

    head = (
        title,
        "precision",
        "recall",
        "F1",
        "harmless hidden",
        *(f"AP `{name}`" for name in _STEERING),
        "MB",
        "lines a second",
    )
    return table(head, map(line, results))


def plot(results: Sequence[Result], dev: Sequence[Row], path: Path) -> None:
    figure = Figure(figsize=(12, 4.4), layout="constrained")
    for axes, category in zip(figure.subplots(1, len(_STEERING), sharey=True), _STEERING, strict=True):
        for result in results:
            if result.logits is not None:
                precision, recall, _ = precision_recall_curve(*judged(dev, result.logits, category))
                style = {"color": "black", "linewidth": 2.2} if result.name == _OURS else {"linewidth": 1}
                axes.plot(recall, precision, label=result.name, **style)
        axes.set(title=category, xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
        axes.label_outer()
        axes.grid(alpha=0.3)
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    figure.savefig(path, dpi=100)


def report_on(comparison: Comparison, work: Path, to_docs: bool) -> None:
    rivals, ablations = list(comparison.rivals(MODELS)), list(comparison.ablations())
    speeds = {result.name: result.lines_a_second for result in rivals}
    ratio = speeds[_OURS] / speeds["BERT"]
    report = "\n\n".join(
        (
            results_table("Model", rivals, comparison.dev),
            f"On {hardware()}, the shipped model is {ratio:.0f} times as fast as BERT.",
            results_table(f"Student in fp32, epochs: {comparison.epochs}", ablations, comparison.dev),
        )
    )
    click.echo(report)
    plot(rivals, comparison.dev, (PAGE.parent / "images" if to_docs else work) / "precision-recall.png")
    if to_docs:
        publish("compare", report, PAGE)


@data_command
@click.option("--epochs", default=1, show_default=True, help="For each network trained here.")
@click.option(
    "--publish",
    "to_docs",
    is_flag=True,
    help="Also write the tables and the plot into the experiments' README.",
)
def main(sources: Sources, work: Path, epochs: int, to_docs: bool) -> None:
    """Compare the shipped model with its rivals. Reuses the teacher and the search in the work folder."""
    report_on(Comparison(Run(sources, Recipe(), work), epochs), work, to_docs)


if __name__ == "__main__":
    main()
