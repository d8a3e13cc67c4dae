import json
import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localguard.core.errors import BadInputError
from localguard.detectors.opinion.graph import Graph
from training.data.corpus import Sources
from training.opinions import bilibili, research_sets
from training.opinions.corpus import gather
from training.opinions.fine_tuning import gold_graph
from training.opinions.recipe import Recipe
from training.opinions.rewriting import maskable
from training.opinions.run import Run
from training.opinions.samples import with_other_names
from training.opinions.sentences import Sentence, Tuple


def sentence(line):
    text, *fields = line.split("\t")
    names = tuple(match.span() for match in bilibili.PLACEHOLDER.finditer(text))
    return Sentence(text, "written", tuple(bilibili.quoted(text, field) for field in fields), names)


def in_words(sentence):
    return [
        (*("".join(sentence.words(parts)) for parts in each[:3]), each.polarity) for each in sentence.opinions
    ]


@pytest.mark.parametrize(
    "line",
    [
        "我觉得Ⓐ的台词很假\t-|Ⓐ的台词|很假|我",
        "Ⓐ不如Ⓑ\t-|Ⓐ|不如\t+|Ⓑ|不如",
        "Ⓐ又丑又吵\t-|Ⓐ|又丑\t-|Ⓐ|又吵",
        "还行吧\t=||还行",
        "今天周五",
    ],
)
def test_a_gold_graph_decodes_to_its_opinions(line):
    gold = sentence(line)
    pieces = [(place, place + 1) for place in range(len(gold.text))]
    arcs, *_ = gold_graph(gold, pieces, len(pieces) + 2)
    assert tuple(map(Tuple.of, Graph(gold.text, pieces, 20 * arcs - 10).opinions())) == gold.opinions


def test_of_repeated_words_the_nearest_are_meant():
    assert sentence("Ⓐ来了，可惜Ⓐ太菜\t-|Ⓐ|太菜").opinions[0].target == ((6, 7),)


def test_opinions_follow_their_words_when_names_are_filled_in():
    filled = with_other_names(sentence("Ⓐ的歌比Ⓑ差\t-|Ⓐ的歌|比Ⓑ差"), ["小蓝莓", "Rex"], random.Random(0))
    first, second = filled.words(filled.names)
    assert {first, second} == {"小蓝莓", "Rex"}
    assert in_words(filled) == [("", f"{first}的歌", f"比{second}差", "negative")]


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(st.integers(0, 12), min_size=4, max_size=4, unique=True), st.text("xy", min_size=1, max_size=5)
)
def test_a_span_keeps_its_other_characters_when_a_word_changes(ends, word):
    text, span, changed = "abcdefghijkl", tuple(sorted(ends[:2])), tuple(sorted(ends[2:]))
    after = Sentence(text, "", names=(span,)).with_words({changed: word})
    kept = [letter for letter in text[slice(*span)] if letter not in text[slice(*changed)]]
    assert [letter for letter in after.words(after.names)[0] if letter not in "xy"] == kept


def test_rewriting_spares_expressions_names_and_parts_of_words():
    gold = Sentence(
        "the bedroom Rex chose was very bad", "", (Tuple((), (), ((26, 34),), "negative"),), ((12, 15),)
    )
    pieces = ["▁the", "▁bed", "room", "▁Rex", "▁chose", "▁was", "▁very", "▁bad"]
    offsets = [(0, 3), (3, 7), (7, 11), (11, 15), (15, 21), (21, 25), (25, 30), (30, 34)]
    assert gold.words(span for _, span in maskable(gold, pieces, offsets)) == ["the", "chose", "was"]


def test_diaasq_is_read_post_by_post(tiny_upstream):
    first, second = research_sets.diaasq(tiny_upstream)
    assert (first.text, first.words(first.names)) == ("星9Pro的电池很差", ["星9Pro"])
    assert in_words(first) == [("", "星9Pro的电池", "很差", "negative")]
    assert in_words(second) == [("", "", "挺香", "positive")]


def test_a_licensed_set_is_read_like_the_others(tiny_upstream, tmp_path):
    path = tmp_path / "train.json"
    path.write_text(tiny_upstream.read("semeval22-norec", "data/norec/train.json"), encoding="utf-8-sig")
    assert in_words(research_sets.read_semeval_file(path)[1]) == [("", "room", "bad", "negative")]
    path.write_text('[{"text": "no opinions here"}]')
    with pytest.raises(BadInputError, match="not in the format of SemEval"):
        research_sets.read_semeval_file(path)


def test_every_written_line_parses():
    lines = list(bilibili.written())
    assert len(lines) > 5000
    assert all(line.names for line in lines)


def test_test_lines_and_names_are_not_trained_on(tiny_upstream, tmp_path):
    name, folder = bilibili.written_names()[0], tmp_path / "bilibili/opinions"
    folder.mkdir(parents=True)
    files = {
        "train": [{"text": text, "opinions": []} for text in ("真难听！", "好看", "另一句")],
        "dev": [{"text": "真难听", "opinions": []}],
        "names": [{"text": "好看", "type": "praise", "names": {name: False}}],
    }
    for part, lines in files.items():
        (folder / f"{part}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    samples = gather(Sources(tiny_upstream, folder.parent), [])
    assert [each.text for each in samples.sentences + samples.held_out if each.source == "bilibili"] == [
        "另一句"
    ]
    assert name not in samples.names


def test_danmaku_added_after_a_first_run_are_parsed_for_the_student(tiny_upstream, tmp_path, monkeypatch):
    def parsed(*danmaku):
        run = Run(Sources(tiny_upstream, danmaku=danmaku, stand_ins=True), Recipe(), tmp_path)
        run.teacher = SimpleNamespace(parse=lambda texts: [()] * len(texts))
        return {line.text for line in run.parsed}

    labelled = Sentence("老王来了", "bilibili", names=((0, 2),))
    monkeypatch.setattr(bilibili, "with_our_labels", lambda pool: [labelled] * (labelled.text in pool))
    monkeypatch.setattr(bilibili, "written", list)
    monkeypatch.setattr(bilibili, "written_names", lambda: ["春风"])
    (tmp_path / "mine.txt").write_text("老王来了\n老王真棒\n春风真棒\n都真棒\n", encoding="utf-8")
    assert parsed() == set()
    assert parsed(tmp_path / "mine.txt") == {"老王真棒", "春风真棒"}
