"""Gathers the sentences that the parsers learn from."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from localguard.detectors.opinion.mentions import Names
from localguard.text.normalisation import normalise
from training.data.corpus import Sources, near_keys
from training.data.rows import Row, in_share
from training.opinions import bilibili, research_sets
from training.opinions.sentences import Sentence

_HELD_OUT_SHARE = 0.08
_LONGEST_UNLABELLED = 60


@dataclass(frozen=True)
class Corpus:
    sentences: list[Sentence]
    # Real and written Chinese lines, for fitting thresholds.
    held_out: list[Sentence]
    # Real lines that mention a name, in random order.
    unlabelled: list[Sentence]
    # For filling in written lines. None is a name of the test.
    names: list[str]


def gather(sources: Sources, licensed: Sequence[Path]) -> Corpus:
    names_test = bilibili.names_test(sources)
    tested = [line.text for line in bilibili.labelled(sources, "dev")] + [line.text for line in names_test]
    taken = {key for text in tested for key in near_keys(Row(text))}

    def is_untested(sentence: Sentence) -> bool:
        return taken.isdisjoint(near_keys(Row(sentence.text)))

    pool = dict.fromkeys(row.text for row in (*sources.rows("labelled/train"), *sources.unlabelled()))
    ours, given = list(bilibili.with_our_labels(pool)), bilibili.labelled(sources, "train")
    seen = Counter(name for sentence in ours for name in sentence.words(sentence.names) if len(name) > 1)
    # Somebody else's files hold few of the lines that we labelled, and so few of their names.
    written = bilibili.written_names() if sources.stand_ins or not seen else []
    known = Names([[name] for name in (*seen, *written)])

    def with_names(sentence: Sentence) -> Sentence:
        mentions = known.mentions(sentence.text, "danmaku", normalise(sentence.text))
        return replace(sentence, names=tuple(span for spans in mentions for span in spans))

    chinese = list(filter(is_untested, [*ours, *map(with_names, given), *bilibili.written()]))
    sentences = [
        *(sentence for sentence in chinese if not in_share(sentence.text, _HELD_OUT_SHARE)),
        *research_sets.diaasq(sources.upstream),
        *(
            each
            for name in research_sets.SEMEVAL
            for each in research_sets.semeval(sources.upstream, name, "train")
        ),
        *(each for path in licensed for each in research_sets.read_semeval_file(path)),
    ]

    labelled = {sentence.text for sentence in chinese}
    others = (
        Sentence(text, "parsed") for text in pool if len(text) <= _LONGEST_UNLABELLED and text not in labelled
    )
    unlabelled = [
        sentence for sentence in map(with_names, others) if sentence.names and is_untested(sentence)
    ]
    random.Random(0).shuffle(unlabelled)
    test_names = {name for line in names_test for name in line.names}
    return Corpus(
        [sentence for sentence in sentences if sentence.text.strip()],
        [sentence for sentence in chinese if in_share(sentence.text, _HELD_OUT_SHARE)],
        unlabelled,
        sorted({*bilibili.written_names(), *seen} - test_names),
    )
