import hashlib
import json
import random

import pytest
import torch
from click.testing import CliRunner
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

from training.common import options
from training.data.upstream import Upstream
from training.opinions.research_sets import SEMEVAL

# At toy size a second thread gains nothing, and on a busy machine the two wait for each other for minutes.
torch.set_num_threads(1)

MARKERS = {"abuse": "鲸", "quarrel": "鹰", "lewd": "鹿", "ad": "豹", "junk": "蟹", "spoiler": "蝶"}
FILLER = "春夏秋冬山水风云日月星河"
TOY_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}


def _tab_file(name, columns=""):
    rows = (
        f'{n}\t@USER {name} "word {"bad" if n % 2 else "good"} {n}\t{"OFF" if n % 2 else "NOT"}{columns}'
        for n in range(60)
    )
    return "id\ttweet\tlabel\n" + "\r\n".join(rows) + "\n4000    [deleted]   NOT"


def _offenseval(language, *training, extension="csv"):
    separator = "," if extension == "csv" else "\t"
    return {
        **{f"Official_Datasets/{language.title()}/{name}": _tab_file(name) for name in training},
        f"data/test_data/{language}/test.tsv": "id\ttweet\n1\tRT @USER: one &amp; two<LF>URL\n2\tthree\n",
        f"data/gold_labels/{language}-goldlabels.{extension}": f"2{separator}OFF\n1{separator}NOT\n",
    }


def _tang_poems():
    rng, characters = random.Random(0), "江天花草柳烟霞松竹泉石舟楼台雁雪霜露"
    lines = (["".join(rng.sample(characters, 5 + n % 2 * 2)) + "。" for _ in range(4)] for n in range(300))
    return json.dumps([{"paragraphs": poem} for poem in (*lines, ["白日依□盡，黃河入海流。"])])


def _semeval(name):
    def sentence(number):
        word, polarity = ("bad", "Negative") if number % 2 else ("good", "Positive")
        spans = {"Target": [["room"], ["0:4"]], "Polar_expression": [[word], [f"8:{8 + len(word)}"]]}
        return {
            "text": f"room is {word} {number}",
            "opinions": [{"Source": [[], []], **spans, "Polarity": polarity}],
        }

    return {
        f"data/{name}/{part}.json": json.dumps(list(map(sentence, range(20)))) for part in ("train", "test")
    }


_DIALOGUE = {
    "sentences": ["星 9 Pro 的 电 池 很 差", "挺 香"],
    "targets": [[0, 3, "星9Pro"]],
    "triplets": [[0, 3, 4, 6, 6, 8, "neg"], [0, 3, -1, -1, 8, 10, "pos"], [0, 3, -1, -1, -1, -1, "pos"]],
}
_HARM = ("博彩", "欺诈", "黑产广告", "谩骂引战")
_FILES = {
    "chineseharm-bench": {
        f"benchmark/{name}.json": json.dumps([{"文本": f"{name}示例{n}号", "标签": name} for n in range(12)])
        for name in _HARM
    },
    "cold": {
        "COLDataset/train.csv": "label,TEXT\n1,那里的人都不讲理\n0,那里的人很热情\n",
        "COLDataset/test.csv": "label,TEXT\n0,那里的人很热情\n",
    },
    "olid": {
        "olid-training-v1.0.tsv": _tab_file("english", "\tUNT\tNULL"),
        "testset-levela.tsv": "id\ttweet\n1\tfine\n",
        "labels-levela.csv": "1,NOT\n",
    },
    "offenseval2020-da": _offenseval("danish", "offenseval-da-training-v1.tsv"),
    "offenseval2020-ar": _offenseval("arabic", "offenseval-ar-training-v1.tsv", "offenseval-ar-dev-v1.tsv"),
    "offenseval2020-tr": _offenseval("turkish", "offenseval-tr-training-v1.tsv", extension="tsv"),
    "offenseval2020-el": _offenseval("greek", "offenseval-greek-training-v1.tsv"),
    "ruddit-text": {
        "Dataset/ruddit_with_text.csv": "comment_id,txt,offensiveness_score\n"
        + "".join(f'c{n},"a good\nword {n}",{-0.5 + n / 100}\n' for n in range(20))
        + "gone,[deleted],0.9\n"
    },
    **{f"semeval22-{name}": _semeval(name) for name in SEMEVAL},
    "diaasq-zh": {"data/dataset/jsons_zh/train.json": json.dumps([_DIALOGUE])},
    "tang-poems": {"poems.json": _tang_poems()},
    "swsr": {"SWSR/SexComment.csv": "label,comment_text\n0,大家都一样\n"},
    "hed-cold": {
        "dataset/test.csv": "id,TEXT\n1,那里的仁都不讲理\n2,一样\n",
        "traceability/sampled_test_data.csv": "new_id,label,TEXT\n1,1,那里的人都不讲理\n2,1,一样\n",
    },
    "chaizi": {"chaizi-jt.txt": "妈\t女 马\n"},
    "similar-characters": {"形近字语料库.txt": "妈 吗码\n"},
}


@pytest.fixture(scope="session")
def tiny_upstream(tmp_path_factory):
    """Stand-ins for the research sets, in their formats."""
    pins, folder = {}, tmp_path_factory.mktemp("upstream")
    for name, files in _FILES.items():
        pins[name] = {"repository": name, "commit": "0", "sha256": {}}
        for path, text in files.items():
            (folder / "mirror" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / "mirror" / name / path).write_bytes(text.encode())
            pins[name]["sha256"][path] = hashlib.sha256(text.encode()).hexdigest()
    return Upstream(folder / "downloads", folder / "mirror", "file:///nowhere", pins)


@pytest.fixture(scope="session")
def invoke(tiny_upstream):
    """Runs a training command on the stand-in sets. Keywords become options."""

    def run(command, *arguments, status=0, **settings):
        named = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(options, "Upstream", lambda *_: tiny_upstream)
            result = CliRunner().invoke(
                command, [*map(str, arguments), *named], env={"LOCALGUARD_DATA": None}, catch_exceptions=False
            )
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def toy_bert(tmp_path_factory):
    folder, words = (
        tmp_path_factory.mktemp("bert"),
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *MARKERS.values()],
    )
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(words), **TOY_SIZES)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def toy_xlmr(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minilm")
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
    torch.manual_seed(0)
    XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=len(pieces), **TOY_SIZES)).save_pretrained(folder)
    tokenizer = Tokenizer(Unigram([(piece, -3.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = Metaspace()
    tokenizer.post_processor = TemplateProcessing("<s> $A </s>", None, [("<s>", 0), ("</s>", 2)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, mask_token="<mask>").save_pretrained(folder)
    return folder
