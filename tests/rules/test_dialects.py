import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.rule import Rule
from localguard.rules.drafts import parse_draft
from localguard.rules.regexes import Regexes


def draft(pattern):
    return parse_draft({"type": "regex", "pattern": pattern})


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("(?#前排 (一)^第.名", ["第一名"], ["前排"]),
        ("a(?#x)+$", ["aa"], ["b"]),
        ("[(?#x)]", ["#"], ["a"]),
        ("(?#x)/a/", ["/a/"], ["a"]),
        (r"\Aab\z", ["ab"], ["Aabz", "ab\n"]),
        (r"/\Aab\z/m", ["ab"], ["x\nab", "ab\nx"]),
        (r"\\A", [r"\A"], ["A"]),
        (r"(?'c'.)\k'c'(?P<d>b)(?P=d)", ["aabb"], ["abbb", "aabc"]),
        ("(?i)abc", ["ABC"], ["ab"]),
        ("/a.b[.]/s", ["a\nb."], ["a\nb\n"]),
        (r"\x{4e00}\u{1F600}{2}", ["一😀😀"], ["一😀"]),
        (r"/^\p{Script=Han}{2}$/u", ["好𠀀"], ["好", "𠀀", "好a", "好あ"]),
        (r"^\P{L}$", ["1", "😀"], ["a", "𠀀"]),
        (r"^[a\p{N}-z]+$", ["a１-z"], ["b"]),
        (r"^[^\p{Han}a]$", ["b", "😀"], ["a", "好", "𠀀"]),
    ],
    ids=range(15),
)
def test_syntax_with_one_meaning_is_translated(pattern, matching, others):
    translated = draft(pattern).pattern
    assert list(Regexes([translated]).match(matching + others, math.inf).hits) == matching
    assert draft(translated).pattern == translated


@pytest.mark.parametrize(
    ("pattern", "syntax"),
    [
        (r"a\Z", r"\Z"),
        (r"\Qa.b\E", r"\Q"),
        (r"[\h]", r"\h"),
        (r"\p{Emoji}", r"\p{Emoji}"),
        ("[[:alpha:]]", "[:alpha:]"),
        ("a{,3}", "{,3}"),
        ("/a b/x", "/x"),
        ("/^.$/u", "/u"),
        (r"[\u{1F600}]", r"\u{1F600}"),
    ],
)
def test_other_syntax_is_refused_by_name(pattern, syntax):
    skipped = draft(pattern)
    assert (skipped.code, skipped.syntax, syntax in skipped.reason) == ("foreign_regex", syntax, True)


def test_a_comment_becomes_the_note_and_is_no_rule_by_itself():
    assert draft("(?#刷日期)年") == Rule("regex", "年", note="刷日期")
    assert draft("(?#标题)").code == draft("/(?#标题)/i").code == "empty"


PIECES = [
    *"a好/.[]^-(){},2|\\\n",
    "(?#",
    "(?i)",
    "(?s)",
    r"\A",
    r"\p{Nd}",
    r"\x{41}",
    "/i",
    "/u",
    "(?'n'",
    "[:a",
]


@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_a_translation_needs_no_second_one(pattern):
    if isinstance(rule := draft(pattern), Rule):
        assert draft(rule.pattern).pattern == rule.pattern
