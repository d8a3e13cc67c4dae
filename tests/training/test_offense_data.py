from types import SimpleNamespace

import numpy as np

from training.data.rows import Row
from training.offense import sets
from training.offense.thresholds import fit_thresholds


def test_the_benchmarks_are_read_as_their_files_are_written(tiny_upstream):
    examples = list(sets.training_parts(tiny_upstream))
    danish = [example for example in examples if example.source == "da"]
    assert len(danish) == 60
    assert (danish[1].text, danish[1].offensive) == ('offenseval-da-training-v1.tsv "word bad 1', True)

    tests = sets.test_parts(tiny_upstream)
    assert [(example.text, example.offensive) for example in tests["tr"]] == [
        ("three", True),
        ("one & two", False),
    ]


def test_swearing_at_nobody_is_offensive_but_no_abuse(tiny_upstream):
    english = [example for example in sets.training_parts(tiny_upstream) if example.source == "olid"]
    assert {(example.offensive, example.abuse) for example in english} == {(True, 0), (False, 0)}


def test_ruddits_test_part_is_kept_apart_and_deleted_comments_are_dropped(tiny_upstream):
    trained = {example.text for example in sets.training_parts(tiny_upstream) if example.source == "ruddit"}
    tested = {example.text for example in sets.test_parts(tiny_upstream)["ruddit"]}
    assert tested
    assert trained.isdisjoint(tested)
    assert len(trained | tested) == 20


def test_thresholds_fit_stand_ins_which_hold_no_comments_and_leave_abuse_open():
    def logits(texts, columns):
        return np.array([[2.0 if "坏" in text else -2.0] * columns for text in texts])

    small = SimpleNamespace(detect=lambda texts, _: ([], 0.5 + logits(texts, 6) / 10))
    model = SimpleNamespace(outputs=lambda texts: logits(texts, 3))
    validation = [sets.Example("坏话", "cold", 1, 1), sets.Example("好话", "cold", 0, 0)]
    judged = [Row("好话"), Row("坏话", ("abuse",))] * 50
    thresholds = fit_thresholds(judged, validation, small, model)
    assert thresholds.weights["comment"] == thresholds.weights["danmaku"] != (0.5, 0.5, 0)

    quarrels = [Row("坏话", ("quarrel",), unknown=("abuse",))] * 50
    assert fit_thresholds(judged + quarrels, validation, small, model) == thresholds
