"""The training commands from end to end, at toy size, with toy encoders."""

import random
import shutil

import pytest
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.pre_tokenizers import Metaspace
from tokenizers.processors import TemplateProcessing
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizerFast,
    PreTrainedTokenizerFast,
    XLMRobertaConfig,
    XLMRobertaForMaskedLM,
)

from localguard.item import Item
from localguard.offense_model import ABUSE, OffenseModel
from localguard.pipeline import Pipeline
from localguard.poems.shapes import Poem
from localguard.poems.tagger import Tagger
from localguard.runtime import MODELS
from localguard.text import fold_characters
from localguard.verdict import Settings
from training.acrostic.__main__ import main as train_acrostic
from training.data import own
from training.offense.__main__ import main as train_offense
from training.opinions import bilibili
from training.opinions.__main__ import main as train_opinions
from training.opinions.sentences import Sentence
from training.spam.__main__ import main as train_spam
from training.spam.cells import Architecture

MARKERS = {"abuse": "鲸", "quarrel": "鹰", "lewd": "鹿", "ad": "豹", "junk": "蟹", "spoiler": "蝶"}
FILLER = "春夏秋冬山水风云日月星河"
TOY_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}


@pytest.fixture
def toy_bert(tmp_path):
    folder, words = (
        tmp_path / "bert",
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *MARKERS.values()],
    )
    BertModel(BertConfig(vocab_size=len(words), **TOY_SIZES)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    return folder


@pytest.fixture
def toy_xlmr(tmp_path):
    folder = tmp_path / "minilm"
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "<mask>",
        "▁",
        "▁good",
        "▁bad",
        "▁room",
        *FILLER,
        *MARKERS.values(),
    ]
    XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=len(pieces), **TOY_SIZES)).save_pretrained(folder)
    tokenizer = Tokenizer(Unigram([(piece, -3.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = Metaspace()
    tokenizer.post_processor = TemplateProcessing("<s> $A </s>", None, [("<s>", 0), ("</s>", 2)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, mask_token="<mask>").save_pretrained(folder)
    return folder


def marked_rows(count):
    rng = random.Random(0)
    for number in range(count):
        labels = rng.sample(sorted(MARKERS), rng.random() < 0.5)
        text = "".join(rng.sample([*rng.sample(FILLER, 6 - len(labels)), *map(MARKERS.get, labels)], 6))
        yield {"text": text, "labels": labels, "video": f"v{number % 40}"}


def test_one_command_makes_the_small_model(tmp_path, train, toy_bert, monkeypatch):
    monkeypatch.setattr(own, "written_examples", list)
    sizes = {"teacher_layers": 2, "teacher_epochs": 1, "search_share": 0.1, "epochs": 1, "ngram_buckets": 100}
    train(train_spam, marked_rows(3000), teacher=toy_bert, **sizes)

    marked, plain = Pipeline(tmp_path / "models").judge(
        [Item("山水鲸风云月"), Item("山水星风云月")], Settings()
    )
    assert (marked.hide, plain.hide) == (True, False)
    assert max(marked.scores, key=marked.scores.get) == "abuse"
    edge = Architecture.load(tmp_path / "models/spam/architecture.json").edges[0]
    assert f"-- {edge.operation} -->" in (tmp_path / "models/spam/README.md").read_text(encoding="utf-8")


def test_one_command_makes_the_distilled_mbert(tmp_path, train, toy_bert, toy_xlmr, monkeypatch):
    monkeypatch.setattr(own, "written_examples", lambda *_: [])
    monkeypatch.setattr("training.offense.run._STUDENT_RATE", 1e-2)
    shutil.copytree(MODELS / "spam", tmp_path / "models/spam")
    sizes = {
        "teacher_layers": 1,
        "teacher_tokens": 3000,
        "scored_tokens": 3000,
        "student_layers": 1,
        "showings": 8,
    }
    train(train_offense, marked_rows(1500), teacher=toy_bert, student=toy_xlmr, **sizes)

    marked, plain = OffenseModel(tmp_path / "models/offense").outputs(["山水鲸风云月", "山水星风云月"])[
        :, ABUSE
    ]
    assert marked > plain + 1
    (verdict,) = Pipeline(tmp_path / "models").judge([Item("a good word")], Settings())
    assert verdict.severity < 0
    assert "OLID" in (tmp_path / "models/offense/README.md").read_text(encoding="utf-8")


def test_one_command_makes_the_acrostic_tagger(tmp_path, train, monkeypatch):
    written = own.written_examples
    monkeypatch.setattr(own, "written_examples", lambda folder="": written(folder) if folder else [])
    shutil.copytree(MODELS / "spam", tmp_path / "models/spam")
    rng, words = random.Random(0), [chr(0x5500 + n) + chr(0x5600 + n) for n in range(12)]
    texts = ["".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(4000)]
    texts += ["，".join(rng.sample(texts, 5)) for _ in range(50)]
    rows = [{"text": text, "labels": [], "video": f"v{number % 40}"} for number, text in enumerate(texts)]
    train(train_acrostic, rows, poems=20_000, slots=50_000)

    message = fold_characters("".join(words[:4]))
    poem = Poem(tuple(f"{character}天花草柳" for character in message))
    ((places, _),) = Tagger(tmp_path / "models/acrostic").tag([poem])
    assert places == list(range(0, 40, 5))
    assert "20,000 poems" in (tmp_path / "models/acrostic/README.md").read_text(encoding="utf-8")


def test_one_command_makes_the_opinion_parser(tmp_path, train, toy_xlmr, monkeypatch):
    lines = [("Ⓐ鲸", ["-|Ⓐ|鲸"]), ("Ⓐ蝶", ["+|Ⓐ|蝶"]), ("Ⓐ山", [])]
    written = [
        Sentence(
            text + first + second,
            "written",
            tuple(bilibili.quoted(text, field) for field in fields),
            ((0, 1),),
        )
        for text, fields in lines
        for first in FILLER
        for second in FILLER
    ]
    monkeypatch.setattr(bilibili, "written", lambda: written)
    monkeypatch.setattr(bilibili, "written_names", lambda: ["春风", "秋月"])
    monkeypatch.setattr("training.opinions.teaching._HEAD_RATE", 1e-2)
    shutil.copytree(MODELS / "spam", tmp_path / "models/spam")
    sizes = {"teacher_layers": 2, "frozen_layers": 1, "student_layers": 1, "student_showings": 3}
    train(train_opinions, [], teacher=toy_xlmr, student=toy_xlmr, **sizes)

    items = [Item(f"某人{marker}山水", protect=("某人",)) for marker in "鲸蝶"]
    sniping, praise = Pipeline(tmp_path / "models").judge(items, Settings(levels={"negativity": 1}))
    assert sniping.findings[-1].opinion == (None, (0, 2), (2, 3), "negative")
    assert (sniping.hide, praise.hide) == (True, False)
    assert "OpeNER" in (tmp_path / "models/opinions/README.md").read_text(encoding="utf-8")
