import itertools
from pathlib import Path

import pytest
import torch

from localguard.detectors.acrostic.shapes import Poem
from localguard.detectors.acrostic.tagger import fixed_sequences
from localguard.detectors.acrostic.tags import FORBIDDEN, STATES, TAGS, allowed_steps
from training.acrostic.counting import count_phrasing
from training.acrostic.making import Maker
from training.acrostic.material import gather
from training.acrostic.network import crf_loss
from training.data import own
from training.data.corpus import Corpus, Sources
from training.data.rows import Row


@pytest.fixture
def material(tiny_upstream):
    rows = [Row(row.text) for row in itertools.islice(own.written_examples(), 4000)]
    return gather(Sources(tiny_upstream), Corpus(rows, [], []))


def test_no_test_phrase_or_poem_is_trained_on_or_counted(material):
    def phrases(part):
        written = {sample.message for sample in part.written_poems if sample.positions}
        return {row.text for row in (*part.real_phrases, *part.written_phrases)} | written

    assert len(phrases(material.test)) > 300
    assert phrases(material.test).isdisjoint(phrases(material.training))
    assert (phrases(material.test) | phrases(material.training)).isdisjoint(material.counted)
    assert set(material.test.poems).isdisjoint(material.training.poems)
    assert len(material.test.poems) + len(material.training.poems) == 300


def test_decoys_have_as_many_modern_characters_as_acrostics(material):
    maker, poetic = (
        Maker(material.training, seed=0),
        {c for poem in material.training.poems for c in poem.characters},
    )

    def modern_share(kind):
        text = "".join(maker.sample(kind).poem.characters for _ in range(2000))
        return sum(character not in poetic for character in text) / len(text)

    assert modern_share("decoy") == pytest.approx(modern_share("acrostic"), abs=0.03)
    assert maker.hiding("生日快乐").message == "生日快乐"


def test_the_written_poems_hide_what_they_say():
    for entry in Path(own.__file__).with_name("poems.tsv").read_text(encoding="utf-8").splitlines():
        form, message, lines = entry.split("\t")
        assert fixed_sequences(Poem(tuple(lines.split()))).get(form, "") == message


def test_counts_tell_a_phrase_from_its_jumble():
    phrasing = count_phrasing(["生日快乐"] * 8 + ["声音很快"], [], slots=10_000)
    phrase, homophone, jumble = (
        phrasing.features([text]).sum() for text in ("生日快乐", "声日快乐", "乐日生快")
    )
    assert phrase > homophone > jumble


def test_the_crf_gives_all_ordered_taggings_a_probability_of_one_together():
    torch.manual_seed(0)
    transitions = torch.where(torch.from_numpy(allowed_steps()), torch.randn(STATES, STATES), FORBIDDEN)
    marks = torch.tensor(list(itertools.product((0, 1), repeat=5)))
    losses = crf_loss(
        torch.randn(1, 5, TAGS).expand(len(marks), -1, -1), transitions, marks * marks.cumsum(1)
    )
    assert float((-losses).exp().sum()) == pytest.approx(1, abs=1e-4)
