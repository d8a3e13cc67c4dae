"""Sentiment Graph F1, on cases worked out on paper."""

import pytest

from training.opinions.graph_f1 import graph_f1, in_whole_tokens
from training.opinions.sentences import Sentence, Tuple

TEXT = "We found the old room very dirty but staff kind"


def opinion(holder, target, expression, polarity="negative", text=TEXT):
    def parts(words):
        return tuple((text.index(part), text.index(part) + len(part)) for part in words.split("…") if part)

    return Tuple(parts(holder), parts(target), parts(expression), polarity)


DIRTY = opinion("We", "the old room", "very dirty")
KIND = opinion("", "staff", "kind", "positive")


def f1(gold, predicted, text=TEXT, chinese=False):
    return graph_f1([Sentence(text, "", tuple(gold))], [predicted], chinese=chinese).value


def harmonic(precision, recall):
    return pytest.approx(2 * precision * recall / (precision + recall))


@pytest.mark.parametrize(
    ("predicted", "precision", "recall"),
    [
        ([DIRTY, KIND], 1, 1),
        ([KIND], 1, 1 / 2),
        # Each side divides by the length of its own span.
        ([opinion("We", "room", "dirty"), KIND], 1, ((1 + 1 / 3 + 1 / 2) / 3 + 1) / 2),
        ([opinion("We found", "the old room", "very dirty"), KIND], ((1 / 2 + 1 + 1) / 3 + 1) / 2, 1),
        ([DIRTY._replace(polarity="positive"), KIND], 1 / 2, 1 / 2),
        # An empty holder matches only another empty one.
        ([opinion("", "the old room", "very dirty"), KIND], 1 / 2, 1 / 2),
        ([DIRTY, opinion("We", "staff", "kind", "positive")], 1 / 2, 1 / 2),
        # Matching is not one to one.
        ([KIND, KIND, KIND], 1, 1 / 2),
        # Broken parts are merged.
        ([opinion("We", "the…room", "very dirty"), KIND], 1, ((1 + 2 / 3 + 1) / 3 + 1) / 2),
        # A misaligned end runs on to the sentence's: five tokens, of which two are right.
        ([opinion("We", "the old room", "very dir"), KIND], ((1 + 1 + 2 / 5) / 3 + 1) / 2, 1),
        # A misaligned start gives no tokens.
        ([opinion("We", "he old room", "very dirty"), KIND], 1 / 2, 1 / 2),
    ],
)
def test_worked_cases(predicted, precision, recall):
    assert f1([DIRTY, KIND], predicted) == harmonic(precision, recall)


def test_the_weight_may_come_from_a_tuple_of_another_polarity():
    narrow, opposite = opinion("We", "room", "dirty"), DIRTY._replace(polarity="positive")
    assert f1([DIRTY], [narrow, opposite]) == harmonic(1 / 2, 1)


def test_weights_are_pooled_over_the_set():
    gold = [Sentence(TEXT, "", (DIRTY, KIND)), Sentence(TEXT, "", (KIND,)), Sentence(TEXT, "")]
    assert graph_f1(gold, [[DIRTY, KIND], [], [KIND]], chinese=False).value == harmonic(2 / 3, 2 / 3)


def test_nothing_right_is_zero():
    assert f1([DIRTY], []) == f1([], [DIRTY]) == 0


def test_every_chinese_character_is_a_token():
    text = "这首歌真的不行"
    gold, guess = opinion("", "这首歌", "真的不行", text=text), opinion("", "歌", "不行", text=text)
    assert f1([gold], [guess], text, chinese=True) == harmonic(1, (1 + 1 / 3 + 1 / 2) / 3)


def test_a_prediction_is_widened_to_the_spaces():
    assert f1([DIRTY], [in_whole_tokens(TEXT, opinion("We", "he old roo", "very dir"))]) == 1
