"""The player's lists, and the commands for rules."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from localguard.cli import main
from localguard.core.errors import BadInputError
from localguard.core.rule import Rule, Skipped
from localguard.rules.blocklist import read_blocklist, write_blocklist
from tests.support.builders import element, xml

LIST = """<filters>
  <!-- <item enabled="true">t=注释</item> -->
  <item enabled="true">t=好听</item>
  <item enabled="false">t=泪目</item>
  <item enabled="true">r=^a&lt;b </item>
  <item enabled="true">u=83dcefb7</item>
  <item enabled="true">t#标题</item>
  <item enabled="true">r=(x</item>
</filters>
"""
ROWS = [
    {"type": 0, "filter": "好听", "opened": True, "id": 0},
    {"type": 0, "filter": "泪目", "opened": False, "id": 0},
    {"type": 1, "filter": "^a<b ", "opened": True, "id": 0},
    {"type": 2, "filter": "83dcefb7", "opened": True, "id": 0},
    {"type": 7, "filter": "t#标题"},
    {"type": 1, "filter": "(x"},
]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def listed():
    rules = map(json.loads, run("rules", "list", "--json").stdout.splitlines())
    return [(rule["type"], rule["pattern"], rule["enabled"], rule["surfaces"]) for rule in rules]


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        '\ufeff\r\n<?xml version="1.0" encoding="UTF-8"?>' + LIST.replace("\n", "\r\n"),
        LIST.replace("t=好听", "\n    <![CDATA[t=好听]]>\n  ").replace('"false"', "'False'"),
        json.dumps(ROWS),
        json.dumps([{**row, "type": float(row["type"])} for row in ROWS]),
        json.dumps({"$schema": "x", "rules": ROWS}),
        json.dumps({"dmSetting": {"status": True}, "blockList": ROWS}),
    ],
    ids=range(7),
)
def test_every_form_of_one_list_reads_alike(content):
    *rules, title, broken = read_blocklist(content.encode())
    assert rules == [
        Rule("word", "好听", surfaces=("danmaku",), origin="imported"),
        Rule("word", "泪目", surfaces=("danmaku",), enabled=False, origin="imported"),
        Rule("regex", "^a<b ", surfaces=("danmaku",), origin="imported"),
        Rule("sender", "83dcefb7", origin="imported"),
    ]
    assert (title[:2], broken[:2]) == (("t#标题", "unknown_type"), ("(x", "bad_regex"))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "not_a_blocklist"),
        (b"\x08\x01\x00\x00", "not_a_blocklist"),
        (f"// mine\n{json.dumps(ROWS)}".encode(), "not_a_blocklist"),
        (f"mine\n{LIST}".encode(), "not_a_blocklist"),
        (b"[Script Info]\nTitle: a", "not_a_blocklist"),
        (xml(element("a")), "not_a_blocklist"),
        (b'[{"text": "a"}]', "not_a_blocklist"),
        (b'<!DOCTYPE filters [<!ENTITY a "b">]><filters/>', "not_a_blocklist"),
        (b'{"localguard_backup": 1, "rules": []}', "is_a_backup"),
        (b"\xff" + LIST.encode(), "not_utf8"),
        (LIST.encode()[:-20], "bad_xml"),
        (b"[{", "bad_json"),
        (b"[" * 10**5, "bad_json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_list_is_refused_with_its_cause(content, code):
    with pytest.raises(BadInputError) as refusal:
        read_blocklist(content)
    assert refusal.value.code == code


@given(
    st.text(st.sampled_from(" \t\r\n&<>]\"'a好😀\x08\u2028"), min_size=1),
    st.booleans(),
    st.sampled_from(["json", "xml"]),
)
def test_any_word_comes_back_from_an_export_or_is_reported(pattern, enabled, form):
    rule = Rule("word", pattern, surfaces=("danmaku",), enabled=enabled, origin="imported")
    content, skipped = write_blocklist([rule], form)
    assert bool(skipped) == (form == "xml" and "\x08" in pattern)
    assert read_blocklist(content.encode()) == ([] if skipped else [rule])


@given(
    st.sampled_from([LIST, json.dumps(ROWS)]),
    st.integers(0, 300),
    st.integers(0, 9),
    st.text('<>[]{}",:&t=1', max_size=4),
)
def test_a_damaged_list_is_read_or_refused(content, start, length, noise):
    try:
        entries = read_blocklist((content[:start] + noise + content[start + length :]).encode())
    except BadInputError as error:
        assert error.code != "bad_input"
    else:
        assert all(isinstance(entry, Rule | Skipped) for entry in entries)


def test_imported_rules_serve_check_and_filter(tmp_path):
    result = run("rules", "import", "-", stdin=LIST)
    assert "Added 4 of 6" in result.stdout
    assert "t#标题  (it does not begin with" in result.stderr
    assert "Added 0 of 6" in run("rules", "import", "-", stdin=LIST).stdout
    assert "Added" in run("rules", "add", "word", "不好听", "--allow", "--on", "danmaku").stdout

    kept = [element("泪目", id=1), element("其实不好听", id=2)]
    (tmp_path / "in.xml").write_bytes(
        xml(*kept, element("真好听", id=3), element("晚安", id=4, sender="83dcefb7"))
    )
    assert "2 of 4 hidden (rule 2)" in run("check", tmp_path / "in.xml", "--only", "rule").stdout
    assert "0 of 4 hidden" in run("check", tmp_path / "in.xml", "--only", "ad").stdout
    run("filter", tmp_path / "in.xml", "-o", tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_bytes() == xml(*kept)


def test_a_bad_file_or_id_changes_nothing(tmp_path):
    (tmp_path / "bad.json").write_text("[{")
    result = run("rules", "import", "-", tmp_path / "bad.json", stdin=LIST)
    assert (result.exit_code, "bad.json" in result.stderr, listed()) == (2, True, [])
    run("rules", "add", "user", "33")
    assert [run("rules", "remove", 1, 2).exit_code, run("rules", "add", "regex", "(").exit_code] == [2, 2]
    assert json.loads(run("rules", "export").stdout)[0]["filter"] == "a6216d9"
    assert (run("rules", "remove", 1).exit_code, listed()) == (0, [])


def test_a_flash_list_is_noticed_and_can_be_read_as_regexes():
    flash = '<filters><item enabled="true">t=前排|沙发|板凳</item></filters>'
    assert "--flash" in run("rules", "import", "-", stdin=flash).stderr
    run("rules", "import", "-", "--flash", stdin=flash)
    assert [rule[0] for rule in listed()] == ["word", "regex"]


def test_check_skips_a_slow_line_and_writes_nothing(home):
    run("rules", "add", "regex", "^(好+)+$")
    before = {path: path.read_bytes() for path in home.glob("*.sqlite3")}
    result = run("check", "-", "--only", "rule", stdin="好" * 40 + "听\n好好")
    assert (result.exit_code, "Rule 1 takes too long" in result.stderr) == (0, True)
    assert "1 of 2 hidden" in result.stdout
    assert {path: path.read_bytes() for path in home.glob("*.sqlite3")} == before != {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_plain_list_reads_alike_however_it_was_saved(encoding, newline):
    lines = ["[吃瓜]", "", "  前排 ", "/^第.名$/i", "a/b", "/(/", "#话题#", ""]
    entries = read_blocklist(newline.join(lines).encode(encoding))
    assert [(entry.pattern, entry.type if isinstance(entry, Rule) else entry.code) for entry in entries] == [
        ("[吃瓜]", "word"),
        ("前排", "word"),
        ("/^第.名$/i", "regex"),
        ("a/b", "word"),
        ("/(/", "bad_regex"),
        ("#话题#", "word"),
    ]


@given(st.lists(st.text("好听ab<[{#, 😀", min_size=1, max_size=5).map(str.strip).filter(bool), max_size=5))
def test_any_words_come_through_a_plain_list(words):
    rules = read_blocklist("\n".join(["前排", *words]).encode())
    assert [(rule.type, rule.pattern) for rule in rules] == [("word", word) for word in ("前排", *words)]


@pytest.mark.parametrize("form", ["json", "xml"])
def test_an_export_comes_back_as_it_went(form, tmp_path, monkeypatch):
    run("rules", "add", "user", "33", "--on", "danmaku")
    run("rules", "add", "word", "前排")
    content, before = run("rules", "export", "--format", form).stdout, listed()
    # The player keeps only the hash.
    for exported in (content, content.replace("uid", "other")):
        assert "Added 0 of 2" in run("rules", "import", "-", stdin=exported).stdout
    assert listed() == before
    monkeypatch.setenv("LOCALGUARD_HOME", str(tmp_path / "other"))
    run("rules", "import", "-", stdin=content)
    assert [rule[:2] for rule in listed()] == [("user", "33"), ("word", "前排")]


def test_no_command_passes_an_escape_sequence_to_the_terminal(tmp_path):
    word = "\x1b]0;title\x07\x9b2J"
    rows = [{"type": 0, "filter": word}, {"type": 1, "filter": f"({word}"}, {"type": 9, "filter": word}]
    (tmp_path / "list.json").write_text(json.dumps(rows))
    for command in (
        ("import", tmp_path / "list.json"),
        ("add", "name", word),
        ("add", "regex", f"(?<{word}"),
        ("list",),
        ("list", "--json"),
        ("export",),
        ("export", "--format", "xml"),
        ("remove", 1, 2),
    ):
        result = CliRunner().invoke(main, ["rules", *map(str, command)], color=True)
        assert result.output and not set(result.output) & set("\x1b\x07\x9b"), command


def test_a_flash_era_list_keeps_its_regexes(data_dir):
    content = (data_dir / "bilibili/blocklists/jnxyp_Flash-Main-0.9.074-Plus.xml").read_bytes()
    entries = read_blocklist(content, words_are_regexes=True)
    # What is left out is a heading: a comment and nothing else.
    assert {entry.code for entry in entries if isinstance(entry, Skipped)} <= {"empty"}
    assert sum(isinstance(entry, Rule) for entry in entries) > 160


@pytest.mark.parametrize("commands", [("rules export", "rules import"), ("backup", "restore")])
@pytest.mark.parametrize("name", ["saved.json", "saved.xml"])
def test_rules_move_to_another_computer(commands, name, tmp_path, monkeypatch):
    run("rules", "import", "-", stdin=LIST)
    before = listed()
    run(*commands[0].split(), "-o", tmp_path / name)
    monkeypatch.setenv("LOCALGUARD_HOME", str(tmp_path / "other"))
    assert run(*commands[1].split(), tmp_path / name).exit_code == 0
    assert listed() == before != []


def test_all_shared_lists_import_once_and_export_whole(data_dir):
    paths = sorted((data_dir / "bilibili/blocklists").iterdir())
    assert len(paths) == 17
    for path in paths:
        content = path.read_bytes()
        entries = read_blocklist(content)
        assert sum(isinstance(entry, Rule) for entry in entries) > 0.95 * len(entries) > 0
    assert run("rules", "import", *paths).exit_code == 0
    saved = listed()
    assert "Added 0 of" in run("rules", "import", *paths).stdout
    for form in ("json", "xml"):
        exported = read_blocklist(run("rules", "export", "--format", form).stdout_bytes)
        assert [(rule.type, rule.pattern, rule.enabled, list(rule.surfaces)) for rule in exported] == saved
