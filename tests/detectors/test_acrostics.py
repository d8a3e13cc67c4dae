"""The shipped acrostic reader, through the pipeline."""

from dataclasses import replace

import pytest

from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.rules.drafts import parse_draft
from localguard.rules.ruleset import RuleSet

RUDE = {
    "head": "你看江上月，真个照孤舟，恶浪随风起，心随万里流",
    "tail": "春来常忆你，旧梦半非真，风急江波恶，孤灯照客心",
    "middle": "江头你独行，山色真如画，夜半恶风来，天涯心未老",
    "diagonal": "你从江上来，天真如野鹤，不畏恶风波，长怀赤心在",
    "corner": "你自守天真，青山伴此身，白云来又去，恶浪不惊心",
    "seven": "你在江南第几桥，真情一片付春潮，恶风吹落枝头雪，心事随云过九霄",
    "uneven": "你总说明天会下雨\n真的吗\n恶作剧一样的天气\n心情也跟着变了",
}
BIRTHDAY = "生来爱远山，日暮不知还，快意随流水，乐天心自闲"


def judge(pipeline, text, rules=(), **levels):
    drafts = [replace(parse_draft(rule), id=number) for number, rule in enumerate(rules, 1)]
    settings = Settings(levels={"acrostic": 2, "rule": 2, **levels})
    return pipeline.judge([Item(text, kind="comment")], settings, rules=RuleSet(drafts))[0]


def finding_of(verdict):
    return next(finding for finding in verdict.findings if finding.category == "acrostic")


@pytest.mark.parametrize("form", RUDE)
def test_an_insult_is_read_in_every_form(pipeline, form):
    verdict = judge(pipeline, RUDE[form])
    finding = finding_of(verdict)
    assert (verdict.hide, finding.source, finding.message) == (True, "acrostic", "你真恶心")
    assert "".join(RUDE[form][start:end] for start, end in finding.spans) == "你真恶心"


def test_positions_point_into_the_text_as_it_was_typed(pipeline):
    text = "😄送你一首诗：\n你看江上月！\n真個照孤舟！\n惡浪隨風起！\n心隨萬里流！[doge]"
    finding = finding_of(judge(pipeline, text)).as_json()
    assert finding["message"] == "你真恶心"
    assert "".join(text[start:end] for start, end in finding["spans"]) == "你真惡心"


@pytest.mark.parametrize(
    "text",
    [
        BIRTHDAY,
        "考槃在山涧，研墨对青松，上有凌云志，岸边听晚钟",
        "床前明月光，疑是地上霜。举头望明月，低头思故乡。",
    ],
)
def test_wishes_and_plain_poems_stay(pipeline, text):
    assert not judge(pipeline, text).hide


def test_the_viewers_rules_are_tried_on_the_message(pipeline):
    block = {"type": "word", "pattern": "生日"}
    verdict = judge(pipeline, BIRTHDAY, [block])
    assert (verdict.hide, finding_of(verdict).message, finding_of(verdict).rule) == (True, "生日快乐", 1)
    assert not judge(pipeline, BIRTHDAY, [block], rule=0).hide
    assert not judge(pipeline, BIRTHDAY, [block], acrostic=0).hide
    assert not judge(pipeline, BIRTHDAY, [block | {"surfaces": ["live"]}]).hide


def test_an_allow_rule_for_the_message_spares_the_poem(pipeline):
    verdict = judge(pipeline, RUDE["head"], [{"type": "word", "pattern": "恶心", "action": "allow"}])
    assert not verdict.hide
