"""The training command from end to end, at toy size, with a toy BERT."""

import json
import random

import pytest
from click.testing import CliRunner
from transformers import BertConfig, BertModel, BertTokenizerFast

from localguard.item import Item
from localguard.pipeline import Pipeline
from localguard.verdict import Settings
from training import options
from training.data import own
from training.spam.__main__ import main
from training.spam.cells import Architecture

MARKERS = {"abuse": "鲸", "quarrel": "鹰", "lewd": "鹿", "ad": "豹", "junk": "蟹", "spoiler": "蝶"}
FILLER = "春夏秋冬山水风云日月星河"


@pytest.fixture
def toy_bert(tmp_path):
    folder, words = (
        tmp_path / "bert",
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *MARKERS.values()],
    )
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
    )
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    return folder


def test_one_command_makes_a_model_that_the_product_uses(tmp_path, toy_bert, tiny_upstream, monkeypatch):
    monkeypatch.setattr(options, "Upstream", lambda *_: tiny_upstream)
    monkeypatch.setattr(own, "written_examples", list)
    rng = random.Random(0)
    with (tmp_path / "mine.jsonl").open("w") as file:
        for number in range(3000):
            labels = rng.sample(sorted(MARKERS), rng.random() < 0.5)
            text = "".join(rng.sample([*rng.sample(FILLER, 6 - len(labels)), *map(MARKERS.get, labels)], 6))
            print(json.dumps({"text": text, "labels": labels, "video": f"v{number % 40}"}), file=file)

    settings = {
        "labelled": tmp_path / "mine.jsonl",
        "work": tmp_path / "work",
        "out": tmp_path / "models",
        "teacher": toy_bert,
        "teacher-layers": 2,
        "teacher-epochs": 1,
        "search-share": 0.1,
        "epochs": 1,
        "ngram-buckets": 100,
    }
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    result = CliRunner().invoke(main, arguments, env={"LOCALGUARD_DATA": None}, catch_exceptions=False)
    assert result.exit_code == 0, result.output

    marked, plain = Pipeline(tmp_path / "models").judge(
        [Item("山水鲸风云月"), Item("山水星风云月")], Settings()
    )
    assert (marked.hide, plain.hide) == (True, False)
    assert max(marked.scores, key=marked.scores.get) == "abuse"
    edge = Architecture.load(tmp_path / "models/spam/architecture.json").edges[0]
    assert f"-- {edge.operation} -->" in (tmp_path / "models/spam/README.md").read_text(encoding="utf-8")
