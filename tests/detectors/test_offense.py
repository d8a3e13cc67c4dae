"""The shipped distilled mBERT, through the pipeline."""

import pytest
from sentencepiece import SentencePieceProcessor

from localguard.core.item import Item
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.detectors.base import Timeouts
from localguard.detectors.offense.model import OffenseModel
from localguard.pipeline import Pipeline

FOLDER = MODELS / "offense"
INSULT = "the uploader is a worthless moron"
REVIEW = (
    "这期视频的剪辑节奏比上一期好了很多，配乐也选得很合适，看得出来花了不少心思。"
    "中间讲历史背景的那一段资料很全，我还专门去查了原文。"
)


def judge(pipeline, text, level=2, **fields):
    return pipeline.judge([Item(text, **fields)], Settings(levels={"abuse": level}))[0]


@pytest.mark.parametrize(
    "text",
    [
        INSULT,
        "With respect, immigrants are simply a lower kind of people",
        "お前みたいなクズは消えろ",
        "너 진짜 병신이냐 꺼져",
    ],
)
def test_abuse_in_other_languages_is_hidden(pipeline, text):
    verdict = judge(pipeline, text)
    assert verdict.hide
    assert verdict.findings[0].source == "offense"


@pytest.mark.parametrize(
    "text", ["this is fucking awesome", "I am a gay woman", "この曲は死ぬほど好き", "노래 진짜 좋다"]
)
@pytest.mark.parametrize("kind", ["danmaku", "comment"])
def test_swearing_and_identity_stay(pipeline, text, kind):
    (verdict,) = pipeline.judge([Item(text, kind=kind)], Settings())
    assert not verdict.hide
    assert verdict.severity is not None


def test_an_insult_at_the_end_of_a_long_comment_is_found_and_marked(pipeline):
    assert not judge(pipeline, REVIEW * 5, kind="comment").hide
    text = REVIEW * 5 + "不过楼上那个人就是个没脑子的废物"
    verdict = judge(pipeline, text, kind="comment")
    assert verdict.hide
    assert all(start >= 5 * len(REVIEW) for start, _ in verdict.findings[0].spans)


def test_gentle_hides_only_the_severe(pipeline):
    severe, mild = "go kill yourself you fucking worthless piece of shit", "he is not very smart"
    assert (
        judge(pipeline, severe).severity
        > judge(pipeline, mild).severity
        > judge(pipeline, "thank you all").severity
    )
    assert [judge(pipeline, text, level=1).hide for text in (severe, mild)] == [True, False]
    assert judge(pipeline, mild, level=3).hide


def test_it_sees_neither_plain_chinese_nor_danmaku_art(pipeline):
    assert judge(pipeline, "这首歌真好听").severity is None
    art, spoken = pipeline.judge([Item(INSULT, mode=7), Item(INSULT)], Settings())
    assert art.severity is None
    assert spoken.severity is not None


def test_out_of_time_it_answers_with_what_it_has():
    pipeline, items = Pipeline(), [Item(INSULT), Item("这首歌真好听"), Item("不爱看就滚，脑残", kind="live")]
    early = pipeline.judge(items, Settings(), timeouts=Timeouts(transformers=0))
    assert [verdict.is_pending for verdict in early] == [True, False, True]
    assert early[2].hide

    final = pipeline.judge(items, Settings())
    assert [verdict.hide for verdict in final] == [True, False, True]
    assert pipeline.judge(items, Settings(), timeouts=Timeouts(transformers=0)) == final


def test_a_score_does_not_depend_on_its_batch():
    model = OffenseModel(FOLDER)
    assert model.outputs([REVIEW, INSULT, "", *[INSULT.replace("a ", "no ")] * 3])[1] == pytest.approx(
        model.outputs([INSULT])[0], abs=1e-5
    )


def test_no_japanese_or_korean_is_unknown():
    tokenizer = SentencePieceProcessor(str(FOLDER / "tokenizer.model"))
    every = "".join(map(chr, [*range(0x3041, 0x3100), *range(0x4E00, 0xA000), *range(0xAC00, 0xD7A4)]))
    assert tokenizer.unk_id() not in tokenizer.encode(every)
    everyday = tokenizer.encode("今日の配信も楽しかったです 오늘 방송도 정말 재미있었어요", return_type=str)
    assert not any(token.startswith("<0x") for token in everyday)


@pytest.mark.parametrize(
    "text",
    ["hello \ud800 there \0 friend", "word " * 200_000, "hello <s></s><pad> there"],
    ids=["surrogate", "megabyte", "markers"],
)
def test_odd_text_gets_a_verdict(pipeline, text):
    assert -1 <= judge(pipeline, text, kind="comment").severity <= 1
