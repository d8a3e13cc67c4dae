import pytest

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.rules.ruleset import RuleSet


def reached(action, examples, text, kind="danmaku"):
    rules = RuleSet(Rule("like", example, action, id=number) for number, example in enumerate(examples))
    return bool((rules.blocks if action == "block" else rules.allows)([Item(text, kind=kind)])[0].findings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("猫猫统治银河系！！", True),
        ("貓貓 統治 銀河系", True),
        ("₍₅₎猫猫统治银河系猫猫统治银河系", True),
        ("我宣布猫猫迟早统治银河系，不接受反驳", True),
        ("猫猫同志银河系", True),
        ("统治银河系", True),
        ("猫猫好可爱", False),
        ("银河系有多大", False),
    ],
)
def test_one_example_hides_its_near_copies(text, expected):
    assert reached("block", ["猫猫统治银河系"], text) is expected


def test_a_short_example_is_no_keyword():
    texts = ("打卡打卡", "打卡啦！", "大咖", "上班忘记打卡被扣了工资")
    assert [reached("block", ["打卡"], text) for text in texts] == [True, True, False, False]


def test_several_examples_hide_what_they_share_and_no_less():
    examples = ["宿舍台灯申请出战", "我家冰箱申请出战！", "楼下保安大爷也申请出战"]
    texts = ("隔壁班的饮水机申请出战了", "怎么申请会员", "我家冰箱坏了")
    assert [reached("block", examples, text) for text in texts] == [True, False, False]
    assert not reached("block", examples[:1] * 3, texts[0])


def test_common_words_in_unrelated_examples_are_no_rule():
    examples = ["为什么还不更新", "为什么画质这么糊", "他为什么要跑"]
    assert not reached("block", examples, "为什么天空是蓝色的")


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
        ("你这个小笨蛋", "你这个小笨蛋" + "。" * 2000 + "去死"),
        ("我是傻子", "你是傻子"),
        ("up不是废物", "up是废物"),
        ("草泥马", "操你妈"),
        ("你妈妈的饭", "你妈的饭"),
        ("滚滚", "滚"),
        ("滚滚", "滚滚滚滚"),
        ("你妈呢", "你妈"),
        ("？？？", "！！！"),
    ],
    ids=range(13),
)
def test_this_was_fine_lets_no_other_words_through(fine, insult):
    assert not reached("allow", [fine], insult)
