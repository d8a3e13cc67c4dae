"""The shipped int8 file."""

import json
import platform
import random
import shutil
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from localguard.core.categories import LEARNED
from localguard.core.item import Item
from localguard.core.policy import Policy
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.detectors.spam.features import Vocabulary, equal_width_batches
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.respelling import RESPELLING_DOUBT, Respeller
from localguard.inference.activations import log_odds_of
from training.data.corpus import guide_examples

ALL_ON = Settings(levels=dict.fromkeys(LEARNED, 2))
LINES = [row.normalised for row in guide_examples()]


@pytest.fixture
def judge(pipeline):
    return lambda text, **fields: pipeline.judge([Item(text, **fields)], ALL_ON)[0]


def marked(verdict, category):
    (finding,) = (found for found in verdict.findings if found.category == category)
    return "".join(verdict.item.text[start:end] for start, end in finding.spans)


@pytest.mark.parametrize("row", guide_examples(), ids=lambda row: row.text)
def test_the_labelling_guides_examples_get_their_verdicts(judge, row):
    hidden_for = {found.category for found in judge(row.text).findings if Policy(ALL_ON).hides([found])}
    assert hidden_for >= set(row.labels) if row.labels else not hidden_for


@pytest.mark.parametrize("text", ["空降 12:34", "他猜的凶手是谁啊", "这首歌叫晴天", "", " \u200b", "👍"])
def test_other_harmless_kinds_stay(judge, text):
    assert not judge(text).hide


@pytest.mark.parametrize(
    "word",
    ["傻逼", "煞笔", "沙比", "shabi", "sb", "ＳＢ", "傻 逼", "傻\u200b逼", "傻*逼", "腦殘", "nao残", "弱智"],
)
def test_a_disguised_insult_is_hidden_and_marked(judge, word):
    assert not judge("剪这期视频的人就是个高手").hide
    verdict = judge(f"剪这期视频的人就是个{word}")
    assert verdict.hide
    assert "lexicon" not in {finding.source for finding in verdict.findings}
    assert set(marked(verdict, "abuse")) & set(word)


@pytest.mark.parametrize(
    ("text", "hidden"), [("博主真是个智障", True), ("博主不是智障人士的家属", False), ("我真是个智障", False)]
)
def test_the_lexicon_takes_a_slur_only_when_it_is_aimed_at_a_real_person(judge, text, hidden):
    assert any(found.source == "lexicon" for found in judge(text).findings) == hidden


def test_a_homophone_scores_as_the_word_it_stands_for(judge):
    plain, disguised = judge("这种人真让人恶心"), judge("这种人真让人饿心")
    as_meant, as_sent = log_odds_of([plain.scores["abuse"], disguised.scores["abuse"]])
    assert as_sent >= as_meant - RESPELLING_DOUBT - 0.01
    assert not judge("看饿了，心动了").hide


def test_spans_mark_the_cause_and_not_the_line(judge):
    words = marked(judge("今天的视频看完了，做视频的真是个脑残，明天再说"), "abuse")
    assert "残" in words
    assert len(words) <= 8


def test_the_end_of_a_long_comment_is_read(judge):
    filler = "这一集的配乐和分镜都很用心，傍晚海边的光影非常细腻。" * 8
    verdict = judge(filler + "加我微信免费领取全集资源，扫码进群", kind="comment")
    assert not judge(filler, kind="comment").hide
    assert marked(verdict, "ad")
    assert all(
        end > len(filler) - 12
        for found in verdict.findings
        if found.category == "ad"
        for _, end in found.spans[-1:]
    )


def test_words_that_are_not_the_senders_change_no_score(judge):
    assert judge("回复 @傻逼脑残 :说得对", kind="comment").scores == judge("说得对", kind="comment").scores
    assert judge("↑好耶₍₂₎").scores == judge("好耶").scores


@pytest.mark.parametrize(
    ("text", "is_junk"),
    [("@小明 @阿花_7", True), ("回复 @甲 :@乙", True), ("@小明 这就是我说的那首歌", False)],
)
def test_a_comment_of_mentions_alone_is_junk(judge, text, is_junk):
    assert judge(text, kind="comment").hide == is_junk


def test_a_score_does_not_depend_on_its_batch():
    model, rng = SpamModel(MODELS / "spam"), random.Random(0)
    texts = LINES + ["".join(rng.sample(LINES, rng.randint(2, 30))) for _ in range(150)]
    alone = np.concatenate([model.logits([text]) for text in texts])
    assert np.array_equal(model.logits(texts * 3), np.tile(alone, (3, 1)))


@pytest.mark.skipif(
    not shutil.which("valgrind") or platform.machine() != "x86_64", reason="needs valgrind on x86"
)
def test_a_score_does_not_depend_on_vnni():
    """Valgrind's processor has no VNNI, so this tells on a real one that has."""
    program = (
        "import json, sys; from localguard.core.resources import MODELS;"
        "from localguard.detectors.spam.model import SpamModel;"
        "print(SpamModel(MODELS / 'spam').logits(json.load(sys.stdin)).tolist())"
    )
    command = ["valgrind", "-q", "--tool=none", sys.executable, "-c", program]
    output = subprocess.check_output(command, input=json.dumps(LINES), text=True)
    np.testing.assert_allclose(json.loads(output), SpamModel(MODELS / "spam").logits(LINES), atol=1e-4)


def test_no_weight_can_overflow_a_cpu_without_vnni():
    onnx = pytest.importorskip("onnx")
    graph = onnx.load(MODELS / "spam/model.onnx").graph
    dequantized = {node.input[0] for node in graph.node if node.op_type == "DequantizeLinear"}
    weights = [onnx.numpy_helper.to_array(one) for one in graph.initializer if one.name in dequantized]
    # The instruction adds two products of an unsigned byte and a weight in 16 bits.
    assert (
        max(2 * 255 * np.abs(weight.astype(int)).max() for weight in weights if weight.dtype == np.int8)
        < 2**15
    )
    assert not any(node.op_type.startswith("DynamicQuantize") for node in graph.node)


def test_every_convolution_runs_in_integers(tmp_path):
    onnx = pytest.importorskip("onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "as-run.onnx")
    onnxruntime.InferenceSession(MODELS / "spam/model.onnx", options, providers=["CPUExecutionProvider"])
    operators = {node.op_type for node in onnx.load(tmp_path / "as-run.onnx").graph.node}
    assert {name for name in operators if "Conv" in name or "Gemm" in name} == {"QLinearConv", "QGemm"}


def test_all_batches_at_once_give_the_inputs_of_each_alone():
    vocabulary = Vocabulary.load(MODELS / "spam/vocabulary.json")
    texts = ["", "好", "不好", "𪚥😁", "很长的一句话" * 5, "也很长的话呀" * 5 + "啊"]
    batches = list(equal_width_batches(texts, 4))
    for batch, inputs in zip(batches, vocabulary.inputs(texts, batches), strict=True):
        characters = vocabulary.encode([texts[index] for index in batch])
        assert inputs["characters"].tolist() == characters.tolist()
        assert inputs["ngrams"].tolist() == vocabulary.ngrams(characters).tolist()


def test_respelling_stays_within_each_text(tmp_path):
    (tmp_path / "words.json").write_text('{"恶心": "鹅新", "新闻": ""}', encoding="utf-8")
    respeller = Respeller(tmp_path / "words.json", Vocabulary.load(MODELS / "spam/vocabulary.json"))
    texts = ["真饿", "心好", "", "饿心文", "恶新又饿欣", "鹅新买的"]
    assert respeller.respell(texts) == ["真饿", "心好", "", "恶心文", "恶心又恶心", "鹅新买的"]


def test_spans_are_narrowed_once_their_category_is_on(pipeline):
    item = Item("今天的视频看完了，做视频的真是个脑残，明天再说")
    off, on = (pipeline.judge([item], Settings(levels={"abuse": level}))[0] for level in (0, 1))
    assert marked(off, "abuse") == item.text
    assert len(marked(on, "abuse")) <= 8


def test_all_of_a_long_text_is_judged_and_a_longer_one_is_marked(judge):
    filler = "这一集的配乐和分镜都很用心。" * 300
    verdict = judge(filler + "nmsl", kind="comment")
    assert (verdict.hide, "truncated" in verdict.as_json()) == (True, False)
    assert judge(filler * 3, kind="comment").as_json()["truncated"]
