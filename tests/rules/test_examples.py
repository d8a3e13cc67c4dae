import pytest

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.rules.ruleset import RuleSet


def reached(action, examples, text, kind="danmaku"):
    rules = RuleSet(Rule("like", example, action, id=number) for number, example in enumerate(examples))
    return bool((rules.blocks if action == "block" else rules.allows)([Item(text, kind=kind)])[0].findings)


def pairs(table):
    rows = [tuple(row.strip().split(" | ")) for row in table.strip().splitlines()]
    return pytest.mark.parametrize(("example", "text"), rows, ids=range(len(rows)))


@pairs("""
    猫猫统治银河系 | 貓貓 統治 銀河系！！
    猫猫统治银河系 | ₍₅₎猫猫统治银河系猫猫统治银河系
    猫猫统治银河系 | 猫猫统治治治治银河系啊啊啊2333
    猫猫统治银河系 | 猫猫桶治银禾系[doge]😅
    唱得真难听 | 唱的真男听
    快点闭嘴吧 | 快点闭嘴叭
    UP is so bad | ｕｐ ｉｓ ｓｏｏｏｏ ｂａｄ
    2024年还有人在看吗 | 2031年还有人在看吗？
    三刷的举手 | 5刷的举手
    打卡 | 打卡打卡啦
    ？？？ | ?
    [吐] | [吐][吐]
""")
def test_an_example_hides_its_respellings(example, text):
    assert reached("block", [example], text)


@pairs("""
    这一集的作画太烂了 | 这一集的作画太棒了
    这一集的作画很难看 | 这一集的作画不难看
    这一集的作画不好看 | 这一集的作画很好看
    这一集的作画太烂了 | 谁说这一集的作画太烂了
    这一集的作画太烂了 | 这一集的作画
    红队打得比蓝队差远了 | 蓝队打得比红队差远了
    红队这一场肯定3比0赢 | 红队这一场肯定1比2赢
    从第2名掉到第9名 | 从第9名掉到第2名
    这部片子我给1分 | 这部片子我给10分
    3号选手赶紧下去 | 5号选手赶紧下去
    主播真是250 | 主播真是666
    支持的+1 | 支持的-1
    666 | 233
    红队>蓝队 | 红队<蓝队
    不，是他唱得难听 | 不是他唱得难听
    这位主播今天看起来真衰 | 这位主播今天看起来真帅
    这位主播今天看起来真蠢 | 这位主播今天看起来真纯
    这个皮肤大家赶紧都去卖 | 这个皮肤大家赶紧都去买
    明明就是她先动手打人的 | 明明就是他先动手打人的
    专家都说这种东西能致癌 | 专家都说这种东西能治癌
    这是他作为作者应有的权力 | 这是他作为作者应有的权利
    up猪 | up主
    打卡 | 大咖
    打卡 | 上班忘记打卡被扣了工资
    滚 | 滚滚
    你妈的饭 | 你妈妈的饭
    god | good
    这画质很好？ | 这画质很好
    难看 | 难看？
    剪得可真棒[doge] | 剪得可真棒
    真是“好”作品 | 真是好作品
    主播🤡 | 主播👍
    [吐] | [爱心]
""")
def test_an_example_hides_no_line_of_another_meaning(example, text):
    assert not reached("block", [example], text)


def test_what_examples_share_is_never_applied():
    examples = ["宿舍台灯申请出战", "我家冰箱申请出战！", "楼下保安大爷也申请出战"]
    assert not any(reached("block", examples, text) for text in ("饮水机申请出战", "申请出战"))


@pytest.mark.parametrize(
    "text",
    [
        "你这个小笨蛋！！",
        "你這個 小笨蛋啊",
        "你这个小笨蛋你这个小笨蛋",
        "你这个小笨蛋[x4]",
        "你这个小笨蛋哈哈哈",
    ],
)
def test_this_was_fine_reaches_other_spellings(text):
    assert reached("allow", ["你这个小笨蛋"], text)


@pytest.mark.parametrize(
    ("fine", "insult"),
    [
        ("你这个小笨蛋", "你这个小笨蛋去死吧"),
        ("你这个小笨蛋", "你这个小混蛋"),
        ("你这个小笨蛋", "你这个小笨蛋🖕"),
        ("你这个小笨蛋", "你这个小笨蛋**"),
        ("你这个小笨蛋", "你这个小笨蛋" + "。" * 10_000 + "去死"),
        ("我是傻子", "你是傻子"),
        ("up不是废物", "up是废物"),
        ("草泥马", "操你妈"),
        ("你妈妈的饭", "你妈的饭"),
        ("滚滚", "滚"),
        ("滚滚", "滚滚滚滚"),
        ("你妈呢", "你妈"),
        ("？？？", "！！！"),
        ("不是废物", "不，是废物"),
        ("你真是个天才", "你真是个“天才”"),
        ("你是人", "你是人？"),
        ("你是520", "你是250"),
        ("这个up主", "这个up猪"),
    ],
    ids=range(18),
)
def test_this_was_fine_lets_no_other_words_through(fine, insult):
    assert not reached("allow", [fine], insult)
