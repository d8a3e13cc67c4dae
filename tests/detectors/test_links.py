import pytest

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.core.settings import Settings
from localguard.rules.ruleset import RuleSet

PLAIN = "视频里用的就是这一款"


@pytest.fixture
def judge(pipeline):
    def verdict(text, *links, **options):
        return pipeline.judge([Item(text, kind="comment", links=links)], Settings(), **options)[0]

    return verdict


def ad(verdict):
    return next((each for each in verdict.findings if each.category == "ad"), None)


@pytest.mark.parametrize(
    "url",
    [
        "https://b23.tv/mall-Ab1-x",
        "https://bili2233.cn/cm-yaoyue-0-1",
        "//gaoneng.bilibili.com/tetris/page/1",
        "HTTPS://mall.bilibili.com/detail.html?id=1",
        "https://item.jd.com/1.html",
    ],
)
def test_a_goods_link_is_an_ad_however_it_is_drawn(judge, url):
    titled, written = judge(f"回复 @甲 :{PLAIN}", url), judge(f"{PLAIN}{url}")
    assert (titled.hide, written.hide) == (True, True)
    assert ad(titled).spans == ((7, 7 + len(PLAIN)),)


@pytest.mark.parametrize(
    "url",
    [
        "https://www.bilibili.com/video/BV1xx411c7mD",
        "https://b23.tv/cmQ3x9z",
        "https://zh.wikipedia.org/wiki/mall.bilibili.com",
    ],
)
def test_a_link_to_a_source_stays(judge, url):
    assert not judge("这段话的出处在这里，讲得很清楚", url).hide


def test_a_source_is_no_ad_at_any_level(judge):
    assert not ad(judge("出处见 网页链接", "https://zh.wikipedia.org/wiki/猫"))


@pytest.mark.parametrize(
    "url",
    [
        "【猫的一天-哔哩哔哩】 https://b23.tv/x1Y2z3w",
        "https://b23.tv/BV1aa411b7cc",
        "https://www.bilibili.com/video/av12345?p=2",
    ],
)
def test_beside_a_written_source_only_the_words_can_be_an_ad(judge, url):
    assert not ad(judge(url))
    assert not ad(judge(f"原曲是这个{url}"))
    assert judge(f"兼职日结，想做的加我微信 {url}").hide


@pytest.mark.parametrize("text", ["全集都在这里", "点这里领", "新人第一个作品，来看看", PLAIN])
@pytest.mark.parametrize("url", ["https://pan.baidu.com/s/1abcDEF", "https://b23.tv/x1Y2z3w"])
def test_a_link_counts_as_its_url_would_in_the_text(judge, text, url):
    levels = [found.level for each in (judge(text), judge(f"{text} {url}")) if (found := ad(each))]
    found = ad(judge(text, url))
    assert (found and found.level) == min(levels, default=None)
    assert not found or all(end <= len(text) for _, end in found.spans)


def test_the_viewers_rules_read_the_url_but_not_the_sites_own_links(judge):
    rules = RuleSet([Rule("word", "bilibili.com", id=1)])
    findings = judge(PLAIN, "https://www.bilibili.com/read/cv1", rules=rules).findings
    assert [(each.rule, each.spans) for each in findings if each.rule] == [(1, ((0, len(PLAIN)),))]
    own = ("//search.bilibili.com/all?keyword=a", "//space.bilibili.com/1")
    assert not judge(f"@甲 {PLAIN}", *own, rules=rules).hide
