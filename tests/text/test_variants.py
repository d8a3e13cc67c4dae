import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.text.normalisation import normalise
from localguard.text.variants import are_variants, fingerprint, gist, may_be_variants, variant_keys


def merge(pair, reduce=str):
    one, other = (reduce(normalise(text)) for text in pair.split("|"))
    assert are_variants(one, other) == are_variants(other, one)
    keys, others = variant_keys(one), variant_keys(other)
    return bool(set(keys) & set(others)) and may_be_variants(keys[0], others[0]) and are_variants(one, other)


@pytest.mark.parametrize(
    "pair",
    [
        "哈哈|哈哈哈哈哈",
        "233|233333",
        "6|6666",
        "？|？？？",
        "草|艹！",
        "卧槽|我草",
        "[ohhh]|OHHHHHH",
        "[前方高能]|前方高能",
        "好可爱❤|好可爱！",
        "啊啊啊|啊啊啊啊啊！",
        "笑死我了|笑死我了2333",
        "好耶|好耶！！",
        "ＡＷＳＬ|awsl",
        "完结撒花|完結撒花",
        "完结撒花|完结洒花",
        "前方高能|前方高能前方高能",
        "这个视频做得真的非常用心|这个视屏做得真的非常用心",
        "这个视频做得真的非常用心|这个视频做得真非常用心",
        "我已经把这一段看了很多遍|我己经把这一段看了很多遍",
        "这一段的背景音乐实在好听|这一段的景背音乐实在好听",
    ],
)
def test_variants(pair):
    assert merge(pair)
    assert len({fingerprint(normalise(text)) for text in pair.split("|")}) == 1


@pytest.mark.parametrize(
    "pair",
    [
        "好看|不好看",
        "好看|好看？",
        "好不容易|不容易",
        "红队加油|蓝队加油",
        "3比2|2比3",
        "1|11",
        "空降00:00:05|空降00:05:00",
        "我要盐|我要烟",
        "+1|-1",
        "买了|卖了",
        "真棒|真棒[doge]",
        "我觉得这场比赛红队一定会赢|我觉得这场比赛蓝队一定会赢",
        "我觉得这场比赛红队一定会赢|我觉得这场比赛红队一定不会赢",
        "我觉得这场比赛红队一定会赢|我觉得这场比赛红队一定会输",
        "我猜最后的比分应该是3比2|我猜最后的比分应该是3比1",
        "这个角色其实是主角的女友|这个角色其实是主角的前女友",
        "这个角色其实是主角的哥哥|这个角色其实是主角的弟弟",
        "这家店已经开了整整四年了|这家店已经开了整整十年了",
        "这个结局我觉得不是很合理|这个结局我觉得不很合理",
        "这个故事发生在上海的码头|这个故事发生在海上的码头",
    ],
)
def test_lines_that_differ_in_meaning_never_merge(pair):
    assert not merge(pair)
    assert not merge(pair, gist)


def test_long_lines_that_differ_by_a_word_share_no_key():
    keys = [key for word in "红蓝绿黄黑白" for key in variant_keys(f"我觉得这场比赛{word}队一定会赢")]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("pair", ["好可爱|太可爱了", "哈哈哈|2333", "真的好好听|好听"])
def test_near_variants(pair):
    assert (merge(pair), merge(pair, gist)) == (False, True)


lines = st.text("好号不的了视频屏己已经啊[]?!, 06h😅\u0300", min_size=1, max_size=14).map(normalise)


@given(lines, lines)
def test_the_order_of_two_lines_does_not_matter(one, other):
    for text in (other, one + "的", one[1:], one[:5] + other[:1] + one[6:]):
        assert are_variants(one, text) == are_variants(text, one)
