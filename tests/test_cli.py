import json

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.settings import SettingsChange
from localguard.store import Store
from localguard.tokens import Tokens
from tests.builders import element, record, segment, xml
from tests.daemon import free_port


def run(*arguments, stdin=None):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False
    )


def verdicts(*arguments, stdin=None):
    return [json.loads(line) for line in run("check", "--json", *arguments, stdin=stdin).stdout.splitlines()]


@pytest.fixture
def write(tmp_path):
    def to(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return to


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "泪目\nnmsl\n"),
        ("记事本.TXT", "\ufeff泪目\r\n\r\nnmsl"),
        ("a.jsonl", '\ufeff{"text": "泪目"}\r\n\r\n{"text": "nmsl", "extra": 1}'),
        ("a.XML", xml(element("泪目"), element("nmsl"))),
        ("list.so", xml(element("泪目"), element("nmsl"))),
        ("seg.so", segment(record("泪目"), record("nmsl"))),
        ("seg.pb", segment(record("泪目"), record("nmsl"))),
    ],
    ids=range(7),
)
def test_every_format_gives_the_same_verdicts(write, name, content):
    assert [(one["text"], one["hide"]) for one in verdicts(write(name, content))] == [
        ("泪目", False),
        ("nmsl", True),
    ]


def test_a_bad_line_keeps_its_place(write):
    first, second, third = verdicts(write("a.jsonl", '{"text": "\\ud800好"}\n{oops\n{"id": 3}\n'))
    assert (first["text"], first["hide"]) == ("\ud800好", False)
    assert second["error"].startswith("line 2: not JSON")
    assert (third["id"], third["error"]) == (3, "line 3: text: Field required")


def test_a_danmaku_cannot_command_the_terminal_or_split_a_line():
    text = "nmsl\x1b[2J\x9b\u2028"
    assert "nmsl\\u001b[2J\\u009b\\u2028" in run("check", "-", stdin=text).stdout
    assert [one["text"] for one in verdicts("-", stdin=text)] == [text]


def test_only_and_level_choose_what_is_hidden(write):
    path = write(
        "a.xml", xml(element("前排"), element("泪目", mode=4), element("好耶"), element("好耶", time=20))
    )

    def hidden(*options):
        return [one["hide"] for one in verdicts(path, *options)]

    assert hidden() == [True, False, False, False]
    assert hidden("--only", "cover") == [False, True, False, False]
    assert hidden("--only", "cover，flood", "--level", 3) == [False, True, False, True]
    assert hidden("--level", 3, "--protect", "甲", "--protect", "乙") == [True, False, False, True]
    assert hidden("--level", 0) == [False] * 4


def test_the_viewers_levels_apply_but_not_the_browsers_pause(home):
    assert verdicts("-", stdin="前排")[0]["hide"]
    assert not home.exists()
    Store(home).change_settings(SettingsChange(enabled=False, levels={"junk": 0}))
    assert [one["hide"] for one in verdicts("-", stdin="前排\nnmsl")] == [False, True]


@pytest.mark.parametrize(("name", "whole", "one"), [("a.xml", xml, element), ("a.pb", segment, record)])
def test_filter_changes_nothing_else_even_over_its_input(write, name, whole, one):
    path = write(name, whole(one("泪目"), one("nmsl", id=2), one("<好耶&>", id=3)))
    assert run("filter", path, "-o", path).exit_code == 0
    assert path.read_bytes() == whole(one("泪目"), one("<好耶&>", id=3))
    assert list(path.parent.iterdir()) == [path]


def test_bad_input_exits_with_2_and_names_the_cause(write, tmp_path):
    huge, output = write("huge.xml", ""), write("out.xml", "precious")
    with huge.open("wb") as file:
        file.truncate(2**30 + 1)
    for arguments, cause in [
        (["check", tmp_path / "missing.txt"], "missing.txt"),
        (["check", tmp_path], tmp_path.name),
        (["check", write("gbk.txt", "弹幕".encode("gbk"))], "UTF-8"),
        (["check", huge], "1 GB"),
        (["check", output, "--only", "rudeness"], "choose from abuse"),
        (["filter", write("cut.pb", record("弹幕")[:-2]), "-o", output], "cut off"),
        (["filter", write("a.txt", "泪目"), "-o", output], "XML"),
        (["filter", write("a.xml", xml()), "-o", tmp_path / "nowhere/a.xml"], "Cannot write"),
        (["token", "--revoke", 9], "No client"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert output.read_text() == "precious"


def test_a_token_works_until_it_is_revoked(home):
    token, tokens = run("token", "--name", "my script").stdout.strip(), Tokens(Store(home))
    assert tokens.admits(token)
    report = run("doctor", "--port", free_port()).stdout
    assert all(
        fact in report for fact in ("1: my script", "CPUExecutionProvider", "spam: loads", "not running")
    )
    run("token", "--revoke", 1)
    assert not tokens.admits(token)
