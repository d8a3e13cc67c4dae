"""Sentiment Graph F1 of any parser, on the test sets."""

from collections.abc import Callable, Iterable, Sequence

from training.common.metrics import Estimate
from training.data.corpus import Sources
from training.opinions import bilibili
from training.opinions.graph_f1 import graph_f1, in_whole_tokens
from training.opinions.research_sets import SEMEVAL, semeval
from training.opinions.sentences import Tuple

CHINESE = "Chinese dev"
Parse = Callable[[Sequence[str]], Sequence[Iterable[Tuple]]]


def f1_by_set(sources: Sources, parse: Parse, names: Sequence[str] = SEMEVAL) -> dict[str, Estimate]:
    figures = {}
    for name in names:
        gold = semeval(sources.upstream, name, "test")
        texts = [sentence.text for sentence in gold]
        predicted = [
            [in_whole_tokens(text, opinion) for opinion in opinions]
            for text, opinions in zip(texts, parse(texts), strict=True)
        ]
        figures[name] = graph_f1(gold, predicted, chinese=False)
    if gold := bilibili.labelled(sources, "dev"):
        figures[CHINESE] = graph_f1(gold, parse([sentence.text for sentence in gold]), chinese=True)
    return figures
