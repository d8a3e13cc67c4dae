"""Scores the shipped way of reading acrostics beside the simpler ones."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import ahocorasick
import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import BALANCED
from localguard.core.finding import Finding
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.detectors.acrostic.messages import Message, fixed_messages, tagged_messages
from localguard.detectors.acrostic.reader import HARMS, AcrosticReader
from localguard.detectors.acrostic.shapes import Poem, find_poems
from localguard.detectors.acrostic.tagger import Tagger
from localguard.detectors.spam.scorer import SpamScorer
from localguard.pipeline import Pipeline
from localguard.text.normalisation import normalise
from training.acrostic.making import Maker
from training.acrostic.material import Part, Sample, development_poems
from training.acrostic.network import tagwise_loss
from training.acrostic.run import Recipe, Run
from training.acrostic.typed import as_typed
from training.common.metrics import rate
from training.common.options import data_command, report_options
from training.common.tables import percent, show, table
from training.data.corpus import Sources
from training.evaluation.product import development_set

_MADE_POEMS = 4000
_POEMS_A_PHRASE = 3
Texts = Sequence[str]


class _WithoutCrf(Tagger):
    def decode(self, emissions: NDArray[np.float32]) -> tuple[list[int], float]:
        positions = np.flatnonzero(emissions.argmax(1)).tolist()
        return positions, float((emissions.max(1) - emissions[:, 0]).sum()) * (len(positions) > 1)


def _poems(texts: Texts) -> list[list[Poem]]:
    return [find_poems(text, "comment") for text in texts]


def exact_f1(samples: Sequence[Sample], read: Sequence[Message | None]) -> float:
    """A message counts only if every character is right."""
    right = sum(
        message is not None and message.words == sample.message
        for sample, message in zip(samples, read, strict=True)
    )
    return 2 * right / max(1, sum(bool(sample.positions) for sample in samples) + sum(map(bool, read)))


def _reading_table(test: Part, taggers: dict[str, Tagger]) -> str:
    maker, rng = Maker(test, seed=0), random.Random(0)
    sets = {
        f"{_MADE_POEMS:,} made poems": [maker.sample() for _ in range(_MADE_POEMS)],
        f"{len(test.written_poems)} model-written poems": test.written_poems,
    }
    poems = {
        name: _poems([as_typed(sample.poem, rng) for sample in samples]) for name, samples in sets.items()
    }
    return table(
        ("Exact-message F1, unseen phrases", *sets),
        (
            (name, *(f"{exact_f1(sets[key], tagged_messages(poems[key], tagger)):.3f}" for key in sets))
            for name, tagger in taggers.items()
        ),
    )


def _hiding_table(run: Run, detector: AcrosticReader, taggers: dict[str, Tagger]) -> str:
    test, rng, dev = run.material.test, random.Random(0), development_poems(run.sources)
    maker = Maker(test, seed=1)

    def made(harmful: bool) -> list[str]:
        phrases = [row.text for row in test.written_phrases if row.harmless != harmful]
        return [as_typed(maker.hiding(phrase).poem, rng) for phrase in phrases * _POEMS_A_PHRASE]

    sets = {
        "dev, harmful": ["，".join(poem["lines"]) for poem in dev if poem["harm"]],
        "dev, harmless": ["，".join(poem["lines"]) for poem in dev if not poem["harm"]],
        "made, harmful": made(True),
        "made, harmless": made(False),
        "real poems": [as_typed(poem, rng) for poem in test.poems],
        "real poem-shaped lines": [row.text for row in test.prose],
    }
    keywords = ahocorasick.Automaton()
    for row in run.material.training.written_phrases:
        if set(row.labels) & set(HARMS):
            keywords.add_word(row.text, row.text)
    keywords.make_automaton()

    def by_tagger(tagger: Tagger) -> Callable[[Texts], list[bool]]:
        def hides(texts: Texts) -> list[bool]:
            messages = [[message] if message else [] for message in tagged_messages(_poems(texts), tagger)]
            return _hidden(detector.judge(messages, detector.thresholds.tagged))

        return hides

    ways: dict[str, Callable[[Texts], list[bool]]] = {
        "Aho-Corasick": lambda texts: [any(keywords.iter(normalise(text))) for text in texts],
        "every fixed position": lambda texts: _hidden(
            detector.judge(list(map(fixed_messages, _poems(texts))), detector.thresholds.untagged)
        ),
        **{name: by_tagger(tagger) for name, tagger in taggers.items()},
        "BiLSTM-CRF and fixed positions (shipped)": lambda texts: _hidden(
            [acrostic.finding for acrostic in detector.read(_poems(texts))]
        ),
    }
    return table(
        ("Hidden at level 2", *sets),
        ((name, *(percent(rate(hides(texts))) for texts in sets.values())) for name, hides in ways.items()),
    )


def _hidden(findings: Sequence[Finding | None]) -> list[bool]:
    return [finding is not None and finding.level <= BALANCED for finding in findings]


def _cost(sources: Sources, models: Path, detector: AcrosticReader) -> str:
    texts = [row.text for row in development_set(sources) if row.kind == "danmaku" and row.sample == "random"]
    items, own, whole = [Item(text) for text in texts], [], []
    for _ in range(3):
        pipeline = Pipeline(models)
        pipeline.models.load_ahead()
        start = time.process_time()
        pipeline.judge(items, Settings())
        whole.append(time.process_time() - start)
        start = time.process_time()
        found = [poems for text in texts if (poems := find_poems(text, "danmaku"))]
        detector.read(found)
        own.append(time.process_time() - start)
    return (
        f"Of {len(texts):,} random dev danmaku, {len(found) / len(texts):.1%} are shaped like a poem. "
        f"Reading them takes {min(own) / min(whole):.1%} of the pipeline's CPU time, gate included."
    )


@data_command
@report_options
def main(sources: Sources, work: Path, models: Path, to_docs: bool) -> None:
    """Compare the ways of reading acrostics. Trains a BiLSTM without the CRF first."""
    run = Run(sources, Recipe(), work)
    run.write_tagger(tagwise_loss, run.folder / "without-crf")
    taggers = {
        "BiLSTM alone": _WithoutCrf(run.folder / "without-crf"),
        "BiLSTM-CRF": Tagger(models / "acrostic"),
    }
    detector = AcrosticReader(models / "acrostic", SpamScorer(models / "spam"))
    parts = _reading_table(run.material.test, taggers), _hiding_table(run, detector, taggers)
    show("acrostic", (*parts, _cost(sources, models, detector)), to_docs)


if __name__ == "__main__":
    main()
