"""The shipped opinion model, through the pipeline and the command line."""

import json

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.core.item import BadItem, Item, parse_item
from localguard.core.resources import MODELS
from localguard.core.settings import ProtectedName, Settings
from localguard.detectors.base import Timeouts
from localguard.detectors.opinion.detector import OpinionDetector
from localguard.pipeline import Pipeline

CONTRAST = "柚子茶太难看了，还是北冥雪好"
LEVELS = {"negativity": 2}


def judge(pipeline, text, *names, **fields):
    return pipeline.judge([Item(text, protect=names, **fields)], Settings(levels=LEVELS))[0]


def test_the_models_fit_their_sizes():
    assert sum(path.stat().st_size for path in (MODELS / "opinions").iterdir()) <= 21e6
    assert sum(path.stat().st_size for path in MODELS.glob("*/*")) <= 55e6


@pytest.mark.parametrize(("first", "second"), [("A", "B"), ("柚子茶", "北冥雪"), ("北冥雪", "Kx9")])
def test_a_contrast_is_hidden_for_one_fan_and_stays_for_the_other(pipeline, first, second):
    text = f"{first}太难看了，还是{second}好"
    names = [(first,), (second,), (second, first), ()]
    assert [judge(pipeline, text, *each).hide for each in names] == [True, False, True, False]


@pytest.mark.parametrize(
    "text", ["柚子茶唱得真好听", "柚子茶几点开播", "网太卡了，差点错过柚子茶", "太难看了"]
)
def test_praise_mentions_and_other_gripes_stay(pipeline, text):
    assert not judge(pipeline, text, "柚子茶").hide


def test_the_finding_carries_the_opinion_in_the_text_as_sent(pipeline):
    text = f"😀{CONTRAST}".replace("难", "難")
    (finding,) = (each for each in judge(pipeline, text, "柚子茶").as_json()["findings"] if "opinion" in each)
    opinion = finding["opinion"]
    assert (finding["category"], finding["source"], opinion["polarity"]) == (
        "negativity",
        "opinion",
        "negative",
    )
    assert text[slice(*opinion["target"])] == "柚子茶"
    assert "難看" in text[slice(*opinion["expression"])]


def test_an_alias_counts_and_an_item_adds_its_own_names(pipeline):
    settings = Settings(levels=LEVELS, names=(ProtectedName(name="柚子茶", aliases=("柚柚",)),))
    items = [Item("柚柚演技太差了"), Item("北冥雪演技太差了"), Item("北冥雪演技太差了", protect=("北冥雪",))]
    assert [verdict.hide for verdict in pipeline.judge(items, settings)] == [True, False, True]


def test_sniping_at_the_end_of_a_long_comment_is_found(pipeline):
    text = "这期视频的剪辑节奏比上一期好了很多，配乐也选得很合适。" * 20 + "不过柚子茶唱得实在太难听了"
    assert judge(pipeline, text, "柚子茶", kind="comment").hide


def test_subtitles_are_spared(pipeline):
    assert not judge(pipeline, CONTRAST, "柚子茶", pool=1).hide


def test_out_of_time_a_mention_is_pending():
    pipeline, items = Pipeline(), [Item(text, protect=("柚子茶",)) for text in (CONTRAST, "这首歌真好听")]
    early = pipeline.judge(items, Settings(levels=LEVELS), timeouts=Timeouts(transformers=0))
    assert [(verdict.is_pending, verdict.hide) for verdict in early] == [(True, False), (False, False)]
    assert pipeline.judge(items, Settings(levels=LEVELS))[0].hide


def test_without_a_mention_the_model_is_not_even_loaded():
    pipeline = Pipeline()
    assert not judge(pipeline, "太难看了", "柚子茶").hide
    assert pipeline.detector(OpinionDetector).model.as_json()["state"] == "not_loaded"


@pytest.mark.parametrize(
    "text", ["", " ", "\ud800柚子茶\0", "柚子茶" * 300_000, "<s>柚子茶</s>"], ids=lambda text: ascii(text[:5])
)
def test_odd_text_gets_an_answer(pipeline, text):
    assert not judge(pipeline, text, "柚子茶").hide
    assert all(
        opinion.expression[1] <= 10_000 for opinion in pipeline.detector(OpinionDetector).opinions(text)
    )


def test_too_many_names_make_a_bad_item():
    assert isinstance(parse_item({"text": "好", "protect": ["名"] * 201}), BadItem)


def run(tmp_path, *arguments, text=None):
    return CliRunner().invoke(main, arguments, input=text, env={"LOCALGUARD_HOME": str(tmp_path)})


def test_the_command_shows_both_opinions(tmp_path):
    assert run(tmp_path, "opinions", "今天周五").output == "No opinion.\n"
    text = "画面很漂亮，但是剧情太无聊"
    assert "negative  target: 剧情  expression: 太无聊" in run(tmp_path, "opinions", text).output
    opinions = json.loads(run(tmp_path, "opinions", text, "--json").output)["opinions"]
    assert [(each["target"], each["polarity"]) for each in opinions] == [
        ([0, 2], "positive"),
        ([8, 10], "negative"),
    ]


def test_check_takes_names_to_protect(tmp_path):
    def check(name):
        return run(tmp_path, "check", "-", "--only", "negativity", "--protect", name, text=CONTRAST)

    assert "1 of 1 hidden (negativity 1)" in check("柚子茶").output
    assert "0 of 1 hidden" in check("北冥雪").output
    assert check(" ").exit_code == 2


@pytest.mark.parametrize("times", [2, 5, 20])
def test_chanting_the_name_is_no_sniping(pipeline, times):
    assert not judge(pipeline, "柚子茶！" * times, "柚子茶").hide
