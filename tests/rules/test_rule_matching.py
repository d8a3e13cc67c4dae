"""Words and regexes against the player's way of matching, run in Node."""

import json
import math
import random
import shutil
import subprocess
import threading
import time

import pytest

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.formats.reading import file_items
from localguard.rules import regexes
from localguard.rules.blocklist import read_blocklist
from localguard.rules.drafts import parse_draft
from localguard.rules.regexes import Regexes
from localguard.rules.ruleset import RuleSet
from localguard.rules.words import Words

PLAYER = r"""
const {rules, lines} = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(rules.map(([type, pattern]) => {
  let matches = (line) => line.toLowerCase().includes(pattern.toLowerCase());
  if (type === "regex") {
    const wrapped = /^\/(.+)\/([img]{0,3})$/.exec(pattern);
    let regex;
    try { regex = wrapped ? new RegExp(wrapped[1], wrapped[2]) : new RegExp(pattern); } catch { return null; }
    matches = (line) => line.search(regex) >= 0;
  }
  return lines.flatMap((line, index) => matches(line) ? [index] : []);
})));
"""
CORNERS = r"""
^.$ ^..$ ^.{3}$ \ud83d [\ud800-\udbff][\udc00-\udfff] [😀😁] [😀]{2} 😀+ [😀-😁] (.)\1 (.+)\1{2,}
\w ^\W+$ \d \s \bab\b abc /abc/ /abc/i /abc/g /abc/gg /abc/s /abc/ii // /// /^b$/m ^b$ a$ a.b a[^]b []
/k/i /s/i /ß/i /σ/i /[a-z]/i /\W/i /i/i \u{1F600} \p{L} a{,2} a{2 ] { \8 \1 \01 \c \cJ [\c] \k \- [\d-x]
(?#x)a (?'n'a) (?<n>a)\k<n> (?<=a)b (?<!a)b (?=a)*b (a)|\1b ( * a** [b-a] (?:a|)*b \x4 \u12 (a*)*?c \0
"""
CORNER_LINES = (
    "😀|😁😁|😂|好|好好好|１２|12|ABC|abc|/abc/s|///|中ab中|a{,2}|a{2|]|{|8|\\c|-|k|p{L}|aa|ab|b|a.b|"
    "\u212a|ſ|ẞ|SS|ΟΔΟΣ|ΣΑ|İ|ı|Ａ|x4|u12|\ud83d|\x01|\0|"
    "a\nb|a\n|a\u2028b|a\rb|a b|\u3000|\ufeff|\x85|\x1c|\u180e"
)
RUNAWAY, BAIT = "^(好+)+$", "好" * 40 + "听"


def in_node(rules, lines, seconds=None):
    """For each rule, the lines that it matches, or None if it does not compile."""
    if not shutil.which("node"):
        pytest.skip("Node is not installed")
    question = json.dumps({"rules": rules, "lines": lines}).encode()
    return dict(
        zip(
            rules,
            json.loads(subprocess.check_output(["node", "-e", PLAYER], input=question, timeout=seconds)),
            strict=True,
        )
    )


def in_localguard(rules, lines):
    drafts = {
        rule: parse_draft({"type": rule[0], "pattern": rule[1], "origin": "imported", "created": 0})
        for rule in rules
    }
    found = {rule: [] if isinstance(draft, Rule) else None for rule, draft in drafts.items()}
    for rule_type, matcher in (("word", Words), ("regex", Regexes)):
        own = [rule for rule in rules if rule[0] == rule_type and found[rule] is not None]
        if own:
            matches = matcher([drafts[rule].pattern for rule in own]).match(lines, math.inf, every=True)
            assert matches.given_up == []
            for index, line in enumerate(lines):
                for hit in matches.hits.get(line, ()):
                    found[own[hit.pattern]].append(index)
    return found


def test_the_corners_of_javascript():
    patterns = CORNERS.split()
    words = ["ABC", "ς", "Σ", "i", "İ", "ß", "k", "😀", "a.b", " ", "/abc/", "ａ"]
    lines = CORNER_LINES.split("|")
    rules = [("regex", pattern) for pattern in patterns] + [("word", word) for word in words]
    assert in_localguard(rules, lines) == in_node(rules, lines)


def test_random_regexes():
    rng = random.Random(0)
    pieces = [*"ab好😀.*+?|()[]^$-{}", "(?=", "(?!", "(?:", r"\1", r"\w", r"\b", r"\S", "{2}", "[^", "(a)"]
    bodies = ("".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(1500))
    rules = list(dict.fromkeys(("regex", rng.choice([body, f"/{body}/im"])) for body in bodies))
    lines = list(
        dict.fromkeys("".join(rng.choices("abA好😀😁 \n-{", k=rng.randint(1, 5))) for _ in range(80))
    )
    assert in_localguard(rules, lines) == in_node(rules, lines)


def test_the_shared_lists_on_real_lines(data_dir):
    rules = set()
    for path in (data_dir / "bilibili/blocklists").iterdir():
        # With the Flash-era regexes read both ways.
        for entry in read_blocklist(path.read_bytes()):
            rule_type = entry.type if isinstance(entry, Rule) else "regex"
            if rule_type != "sender":
                rules.add((rule_type, entry.pattern))
            if rule_type == "word" and "|" in entry.pattern:
                rules.add(("regex", entry.pattern))
    texts = set()
    for path in sorted((data_dir / "bilibili/xml").iterdir())[::4]:
        texts.update(item.text[:2000] for item in file_items(path.read_bytes(), path.name) if item.mode < 8)
    by_length = sorted(texts, key=lambda text: (len(text), text))
    with_emoji = [text for text in by_length if text and max(text) > "\uffff"]
    lines = list(dict.fromkeys(random.Random(0).sample(by_length, 2000) + with_emoji[:200] + by_length[-5:]))
    # One shared regex is exponential on this line, in Node too, so the player has no answer to compare with.
    valid = [rule for rule in rules if rule[0] == "regex" and not regexes.syntax_error(rule[1])]
    bait = ["2" + "3" * 40 + "笑死"]
    ((index, _),) = Regexes([pattern for _, pattern in valid]).match(bait, math.inf, every=True).given_up
    runaway = valid[index]
    with pytest.raises(subprocess.TimeoutExpired):
        in_node([runaway], bait, seconds=1)
    rules.remove(runaway)

    expected = in_node(sorted(rules), lines)
    assert sum(map(bool, expected.values())) > 300
    assert in_localguard(sorted(rules), lines) == expected


def marked(pattern, item, rule_type="regex"):
    (ruling,) = RuleSet([Rule(rule_type, pattern, id=1)]).blocks([item])
    return [item.text[start:end] for start, end in ruling.findings[0].spans] if ruling.findings else None


@pytest.mark.parametrize(
    ("pattern", "item", "expected"),
    [
        ("好+", Item("😀好好😀"), ["好好"]),
        (r"\ude00", Item("a😀"), ["😀"]),
        ("^", Item("a"), []),
        ("^打卡$", Item("₍₁₂₎打卡"), ["打卡"]),
        ("^打卡$", Item("打卡 [x3]"), ["打卡"]),
        (r"\d", Item("打卡[x3]"), None),
        ("^打卡$", Item("↑打卡"), None),
        ("^打卡$", Item("回复 @某人 :打卡", kind="comment"), ["打卡"]),
        ("某人", Item("回复 @某人 :打卡", kind="comment"), None),
        ("打卡", Item("打 卡"), None),
        ("^打卡$", Item('[0,0,"1-1",4,"打卡"]', mode=7), []),
        ("1-1", Item('[0,0,"1-1",4,"打卡"]', mode=7), None),
        ("打卡", Item("打卡", mode=8), ["打卡"]),
        ("打卡", Item("打卡", mode=9), None),
        ("打卡", Item("。" * 10_000 + "打卡"), None),
    ],
    ids=range(15),
)
def test_what_a_rule_sees_and_marks(pattern, item, expected):
    assert marked(pattern, item) == expected


def test_a_word_is_marked_wherever_it_stands():
    assert marked("ab", Item("İAB😀aB"), "word") == ["AB", "aB"]


def test_a_text_is_matched_once_until_its_type_of_rule_changes(monkeypatch):
    seen, match = [], Regexes.match
    monkeypatch.setattr(
        Regexes, "match", lambda self, texts, end: seen.extend(texts) or match(self, texts, end)
    )
    regex, items = (
        Rule("regex", "a", id=1),
        [Item("a"), Item("a"), Item("b" * 500, kind="live"), Item("a", kind="live")],
    )
    first = RuleSet([regex])
    assert first.blocks(items) == RuleSet([regex, Rule("word", "c", id=2)], previous=first).blocks(items)
    assert seen == ["a", "b" * 500]


def test_a_runaway_gives_up_only_its_own_line():
    matcher = Regexes(["听", RUNAWAY, r"(.+)\1{2,}听"])
    for _ in range(2):
        matches = matcher.match(["好", BAIT, "好好"], math.inf, every=True)
        assert matches.given_up == [(1, BAIT)]
        found = {text: [hit.pattern for hit in hits] for text, hits in matches.hits.items()}
        assert found == {"好": [1], BAIT: [0, 2], "好好": [1]}


def test_after_the_first_slow_line_each_gets_a_small_allowance(monkeypatch):
    allowances, alone = [], regexes._seconds_alone
    monkeypatch.setattr(regexes, "_seconds_alone", lambda *args: allowances.append(args[2]) or alone(*args))
    matcher, baits = Regexes([RUNAWAY]), [f"{BAIT}{number}" for number in range(200)]
    # As a segment brings them, and as a live room does.
    matches = matcher.match([*baits, "好好"], math.inf)
    for bait in baits[:20]:
        matcher.match([bait], math.inf)
    assert (len(matches.given_up), list(matches.hits)) == (200, ["好好"])
    assert sum(allowances) < 0.15


def test_many_runaways_do_not_add_up_past_the_deadline():
    matches = Regexes([f"{RUNAWAY}|{number}" for number in range(500)]).match([BAIT], time.monotonic())
    assert matches.undecided == {BAIT}


def test_interruptions_blame_nobody_and_lose_no_hit(monkeypatch):
    """Every slice ends early, as on a busy machine, and another thread uses up the engine's clock."""
    patterns, lines = [r"(.+)\1{2,}$", "9$", ".*好.*8"], [f"{'好听' * 9}{number}" for number in range(1500)]
    expected = Regexes(patterns).match(lines, math.inf, every=True)
    monkeypatch.setattr(regexes, "_SLICE_SECONDS", 1e-6)
    neighbour = threading.Thread(target=Regexes([RUNAWAY]).match, args=([BAIT], math.inf))
    neighbour.start()
    matches = Regexes(patterns).match(lines, math.inf, every=True)
    neighbour.join()
    assert (matches, matches.given_up) == (expected, [])
    assert len(matches.hits) > 300
