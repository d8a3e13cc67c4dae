import json
from pathlib import Path

import pytest

from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.context import Context
from localguard.core.finding import Finding, Line
from localguard.core.item import Item
from localguard.core.policy import Policy
from localguard.core.settings import Override, Settings

# The extension's counterpart answers the same cases.
CASES = json.loads(Path(__file__).with_name("policy_cases.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_shared_cases(case):
    overrides = tuple(Override(**fields) for fields in case["settings"]["overrides"])
    policy = Policy(
        Settings(**case["settings"] | {"overrides": overrides}), Context(**case["context"], viewer="1")
    )
    verdict = case["verdict"]
    sender = ("83dcefb7" if case["kind"] == "danmaku" else "1") if verdict.get("own") else "2"
    findings = tuple(Finding(**fields, source="test") for fields in verdict["findings"])
    item = Item("一句话", kind=case["kind"], sender=sender)
    line = Line(item, item.text, findings, allowed_by=verdict.get("allowed_by"))
    assert policy.decide(line).hide == case["hide"]


def hides(text, category, level=1, is_subtitle=False, **fields):
    line = Line(Item(text, **fields), text, (Finding(category, level, "test"),), is_subtitle=is_subtitle)
    return Policy(Settings(levels=dict.fromkeys(DEFAULT_LEVELS, 3))).decide(line).hide


@pytest.mark.parametrize("category", ["ad", "junk", "quarrel", "lewd", "spoiler", "acrostic"])
@pytest.mark.parametrize("art", [{"mode": 7}, {"mode": 8}, {"pool": 1}, {"is_subtitle": True}])
def test_a_fragment_of_art_or_of_a_subtitle_is_no_message(category, art):
    assert hides("私は", category)
    assert not hides("私は", category, **art)


def test_one_character_is_no_ad():
    assert (hides("私", "ad"), hides("滚", "quarrel")) == (False, True)


def test_a_plain_insult_cannot_pass_for_art():
    assert [hides("你是猪吗", "abuse", level, mode=7) for level in (1, 2)] == [True, False]


def test_the_viewers_rules_reach_art():
    assert hides("花", "rule", mode=7)
