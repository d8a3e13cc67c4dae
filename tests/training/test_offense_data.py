from collections import Counter

import numpy as np

from training.offense import sets
from training.offense.samples import Samples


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


def test_a_heated_subject_teaches_no_abuse(tiny_upstream):
    offensive, friendly = (each for each in sets.training_parts(tiny_upstream) if each.source == "cold")
    assert (offensive.offensive, np.isnan(offensive.abuse), friendly.abuse) == (True, True, 0)


def test_a_lines_repeats_are_spread_over_the_epochs():
    examples = [sets.Example(f"line {number}", "olid") for number in range(50)]
    samples = Samples(examples, [3.0] * 50, [], None)
    epochs = [Counter(sample.spelling for sample in samples.draw(epoch, 8, 1)) for epoch in range(8)]
    assert set(sum(epochs, Counter()).values()) == {3}
    assert max(max(epoch.values()) for epoch in epochs) == 1
