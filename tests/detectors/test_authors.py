"""Bots, account levels, and the uploader's pardon."""

import pytest

from localguard.core.context import Context
from localguard.core.item import Author, Item
from localguard.core.rule import Rule
from localguard.core.settings import Settings
from localguard.rules.ruleset import RuleSet

PLAIN = "这一段的配乐选得很好"


def comment(text=PLAIN, name=None, level=None, **fields):
    return Item(text, kind="comment", author=Author(name, level), **fields)


@pytest.fixture
def bot_source(pipeline):
    def of(item):
        (verdict,) = pipeline.judge([item], Settings())
        return next((each.source for each in verdict.findings if each.source.startswith("bot")), None)

    return of


@pytest.mark.parametrize("name", ["AI视频小助理", "省流GPT", "ＡＩ课代表二号", "视频总结君", "有趣的程序员"])
def test_a_bot_is_known_by_its_name(bot_source, name):
    assert bot_source(comment(name=name)) == "bot_account"
    assert bot_source(comment(f"@{name} 这期讲了什么")) == "bot"


def test_a_known_bot_stays_known_under_a_new_name(bot_source):
    assert bot_source(comment(name="小明", sender=234978716)) == "bot_account"


@pytest.mark.parametrize(
    "name",
    [
        *("语文课代表", "AI绘画爱好者", "Rain的小助理", "年终总结还没写", "扫地机器人"),
        *("爱省流的Ai酱", "不是机器人的课代表", "课代表不是机器人", "非AI课代表", "学人工智能的小助理"),
    ],
)
def test_a_person_is_no_bot(bot_source, name):
    assert bot_source(comment(name=name)) is None
    assert bot_source(comment(f"@{name} 快来看这一期")) is None


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("@阿星 帮我总结一下这个视频", "bot"),
        ("视频介绍了三种烤面包的方法。\n——以上内容由AI小帮手生成，仅供参考", "bot"),
        ("三种烤面包的方法，由@路人甲 召唤发送", "bot"),
        ("总结一下：面要醒够，火不能大", None),
        ("@阿星 你总结得真好", None),
        ("回复 @AI视频小助理 :第二点说错了", None),
        ("本内容由AI生成吧，手指都不对", None),
        ("这张图是AI生成的", None),
    ],
)
def test_calls_and_answers_are_known_by_their_words(bot_source, text, source):
    assert bot_source(comment(text)) == source


def test_comments_below_the_account_level_fold_while_rules_are_on(pipeline):
    items = [comment(level=level) for level in (0, 2, 3, None)]
    items.append(Item(PLAIN, kind="live", author=Author(level=0)))
    verdicts = pipeline.judge(items, Settings(min_author_level=3))
    assert [each.hide for each in verdicts] == [True, True, False, False, False]
    assert [each[:3] for each in verdicts[0].findings] == [("rule", 1, "author_level")]
    for settings in (Settings(), Settings(min_author_level=3, levels={"rule": 0})):
        assert not any(each.hide for each in pipeline.judge(items, settings))


@pytest.mark.parametrize(
    ("fields", "spared"), [({"pinned": True}, True), ({"sender": 7}, True), ({"sender": 8}, False)]
)
def test_only_ads_and_rules_reach_a_pinned_comment_or_the_uploaders(pipeline, fields, spared):
    items = [comment(text, level=1, **fields) for text in ("nmsl", "第一", PLAIN, "互粉互赞", "今天吃香菜")]
    rules = RuleSet([Rule("word", "香菜", id=1)])
    verdicts = pipeline.judge(items, Settings(min_author_level=2), Context(uploader="7"), rules=rules)
    assert [each.hide for each in verdicts] == [not spared] * 3 + [True] * 2
