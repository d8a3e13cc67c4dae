"""The public recipe from end to end, at toy size, with toy encoders."""

import importlib
import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

from localguard.cli import main as localguard
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.detectors.acrostic.shapes import Poem
from localguard.detectors.acrostic.tagger import Tagger
from localguard.detectors.offense.model import ABUSE, OffenseModel
from localguard.pipeline import Pipeline
from localguard.text.normalisation import fold_characters
from tests.training.conftest import FILLER, MARKERS
from training import rebuild
from training.data import own
from training.data.rows import Row
from training.offense.adapt import adapt
from training.offense.network import Classifier
from training.offense.samples import Samples
from training.offense.sets import Example
from training.opinions import bilibili
from training.opinions.recipe import Recipe as OpinionsRecipe
from training.opinions.restoring import restore_student
from training.opinions.sentences import Sentence
from training.spam.cells import Architecture

WORDS = [chr(0x5500 + n) + chr(0x5600 + n) for n in range(12)]
SIZES = {
    "spam": {
        "teacher_layers": 2,
        "teacher_tokens": 20_000,
        "search_share": 0.1,
        "epochs": 1,
        "ngram_buckets": 100,
    },
    "offense": {
        "teacher_layers": 1,
        "teacher_tokens": 3000,
        "scored_tokens": 3000,
        "student_layers": 1,
        "repeats": 4,
        "epochs": 1,
    },
    "acrostic": {"poems": 20_000, "slots": 50_000},
    "opinions": {"teacher_layers": 2, "frozen_layers": 1, "student_layers": 1, "student_repeats": 8},
}


def marked_rows():
    rng = random.Random(0)
    for _ in range(3000):
        labels = rng.sample(sorted(MARKERS), rng.random() < 0.5)
        text = "".join(rng.sample([*rng.sample(FILLER, 6 - len(labels)), *map(MARKERS.get, labels)], 6))
        yield Row(text, tuple(labels), sample="written")


def danmaku_file(path):
    """Phrases for the tagger, which it can get from nowhere else."""
    rng = random.Random(0)
    texts = ["".join(rng.choices(WORDS, k=rng.randint(1, 4))) for _ in range(4000)]
    texts += ["，".join(rng.sample(texts, 5)) for _ in range(50)]
    lines = "".join(f'<d p="1,1,25,0,0,0,a,{number}">{text}</d>' for number, text in enumerate(texts))
    path.write_text(f"<i>{lines}</i>", encoding="utf-8")
    return path


def opinions():
    for text, fields in (("Ⓐ鲸", ["-|Ⓐ|鲸"]), ("Ⓐ蝶", ["+|Ⓐ|蝶"]), ("Ⓐ山", [])):
        found = tuple(bilibili.quoted(text, field) for field in fields)
        yield from (Sentence(text + a + b, "written", found, ((0, 1),)) for a in FILLER for b in FILLER)


@pytest.fixture(scope="module")
def models(tmp_path_factory, invoke, toy_bert, toy_xlmr):
    folder = tmp_path_factory.mktemp("rebuilt")
    examples = {
        "written": list(marked_rows()),
        "multilingual": [],
        "messages": list(own.written_examples("messages")),
    }
    # Were it read, it would stop the run.
    (folder / "bilibili/labelled").mkdir(parents=True)
    (folder / "bilibili/labelled/train.jsonl").write_text("not ours to share")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own, "written_examples", lambda name="written": examples[name])
        patch.setattr(bilibili, "written", opinions)
        patch.setattr(bilibili, "written_names", lambda: ["春风", "秋月"])
        patch.setattr("training.offense.run._STUDENT_RATE", 1e-2)
        patch.setattr("training.opinions.fine_tuning._HEAD_RATE", 1e-2)
        invoke(
            rebuild.main,
            danmaku_file(folder / "video.xml"),
            data=folder,
            work=folder / "work",
            out=folder / "models",
            **dict.fromkeys(("spam_teacher", "offense_teacher"), toy_bert),
            **dict.fromkeys(("offense_student", "opinions_teacher", "opinions_student"), toy_xlmr),
            **{f"{model}_{name}": size for model, sizes in SIZES.items() for name, size in sizes.items()},
        )
    return folder / "models"


def card(models, name):
    return (models / name / "README.md").read_text(encoding="utf-8")


def test_the_command_line_uses_the_rebuilt_small_model(models, tmp_path):
    (tmp_path / "lines.txt").write_text("山水鲸风云月\n山水星风云月\n", encoding="utf-8")
    arguments = ["--models", str(models), "check", "--json", str(tmp_path / "lines.txt")]
    result = CliRunner().invoke(localguard, arguments, catch_exceptions=False)
    marked, plain = map(json.loads, result.stdout.splitlines())
    assert ([finding["category"] for finding in marked["findings"]], plain["findings"]) == (["abuse"], [])
    assert max(marked["scores"], key=marked["scores"].get) == "abuse"
    edge = Architecture.load(models / "spam/architecture.json").edges[0]
    assert f"-- {edge.operation} -->" in card(models, "spam")


def test_the_distilled_mbert_learned(models):
    marked, plain = OffenseModel(models / "offense").outputs(["山水鲸风云月", "山水星风云月"])[:, ABUSE]
    assert marked > plain + 1
    (verdict,) = Pipeline(models).judge([Item("a good word")], Settings())
    assert verdict.severity < 0


def test_the_acrostic_tagger_learned_the_phrases_of_the_danmaku_file(models):
    poem = Poem(tuple(f"{character}天花草柳" for character in fold_characters("".join(WORDS[:4]))))
    ((positions, _),) = Tagger(models / "acrostic").tag([poem])
    assert positions == list(range(0, 40, 5))


def test_the_opinion_parser_learned(models):
    items = [Item(f"某人{marker}山水", protect=("某人",)) for marker in "鲸蝶"]
    sniping, praise = Pipeline(models).judge(items, Settings(levels={"negativity": 1}))
    assert [each.opinion for each in sniping.findings if each.opinion] == [(None, (0, 2), (2, 3), "negative")]
    assert (sniping.hide, praise.hide) == (True, False)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("spam", "| examples and"),
        ("offense", "| OLID"),
        ("acrostic", "20,000 poems"),
        ("opinions", "| OpeNER"),
    ],
)
def test_a_card_lists_what_its_model_learned_from(models, name, source):
    assert source in card(models, name)
    assert "| bilibili danmaku" not in card(models, name)


@pytest.mark.parametrize("name", SIZES)
def test_a_models_own_command_passes_its_options_on(name, invoke, tmp_path, monkeypatch):
    module, calls = importlib.import_module(f"training.{name}.__main__"), []
    monkeypatch.setattr(module, "build", lambda *arguments: calls.append(arguments))
    invoke(module.main, work=tmp_path, out=tmp_path / "models", **SIZES[name])
    ((sources, recipe, work, out, *_),) = calls
    assert (recipe, work, out) == (module.Recipe(**SIZES[name]), tmp_path, tmp_path / "models")
    assert not sources.stand_ins


def test_a_bad_danmaku_file_is_named(invoke, tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"text": "好"}\n{"txt": "好"}\n', encoding="utf-8")
    output = invoke(rebuild.main, tmp_path / "mine.jsonl", status=2, work=tmp_path, out=tmp_path / "models")
    assert "mine.jsonl: line 2" in output


def test_an_exported_opinion_parser_reads_back(models, toy_xlmr):
    student = restore_student(
        models / "opinions", OpinionsRecipe(student=str(toy_xlmr), student_layers=1)
    ).eval()
    ((opinion,),) = student.parse(["春风鲸山水"])
    assert (opinion.expression, opinion.polarity) == (((2, 3),), "negative")


def test_an_exported_second_stage_reads_back(models, toy_xlmr):
    student, texts = Classifier(str(toy_xlmr), 1), ["山水鲸风云月", "a good word"]
    student.restore(models / "offense")
    exported = OffenseModel(models / "offense").outputs(texts)
    np.testing.assert_allclose(student.eval().predict(texts), exported, atol=0.15)


def test_adapting_teaches_the_second_stage_a_new_word(models, toy_xlmr, tmp_path, monkeypatch):
    monkeypatch.setattr("training.offense.adapt._RATE", 1e-2)
    student, texts = Classifier(str(toy_xlmr), 1), ["山水星风云月", "山水鲸风云月"]
    student.restore(models / "offense")
    examples = [Example(text, "joined", abuse=1 - number) for number, text in enumerate(texts)]
    adapt(student, Samples(examples, [2000, 2000], [], None), tmp_path)
    new, old = student.predict(texts)[:, ABUSE]
    assert new > old
