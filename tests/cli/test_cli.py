import csv
import gzip
import io
import json
import sys

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.core.settings import SettingsChange
from localguard.core.verdict import Verdict
from localguard.formats.reading import file_items
from localguard.pipeline import Pipeline
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.support.builders import element, record, segment, xml
from tests.support.daemon import free_port
from tests.support.files import WRITERS, table


def run(*arguments, stdin=None):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False
    )


def verdicts(*arguments, stdin=None):
    return [json.loads(line) for line in run("check", "--json", *arguments, stdin=stdin).stdout.splitlines()]


@pytest.fixture
def write(tmp_path):
    def to(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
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


def test_the_viewers_rules_apply_when_only_the_spare_copy_is_left(home):
    run("rules", "add", "word", "好听")
    Store(home).path.unlink()
    assert verdicts("-", stdin="这首歌真好听")[0]["hide"]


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


DIRTY, CLEAN = xml(element("泪目"), element("nmsl")), xml(element("泪目"))


def test_filter_takes_no_dash_for_a_file_name(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("filter", write("a.xml", DIRTY), "-o", "-")
    assert (result.exit_code, (tmp_path / "-").exists()) == (2, False)
    assert "whole files only" in result.stderr


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_folder_keeps_its_layout_and_a_bad_file_stops_no_other(write, tmp_path):
    others = {"b.xml": b"\xff", "video.mp4": b"\0", "._a.xml": b"\0"}
    before = others | {"a.xml": DIRTY, "第二季/c.XML": DIRTY, "第二季/d.pb": segment(record("nmsl"))}
    after = {"a.xml": CLEAN, "第二季/c.XML": CLEAN, "第二季/d.pb": segment()}
    for name, content in before.items():
        write(f"in/{name}", content)
    for output, expected in (("out/new", after), ("in", others | after)):
        assert contents(tmp_path / "in") == before
        result = run("filter", tmp_path / "in", "-o", tmp_path / output)
        assert (result.exit_code, result.stderr.count("Error")) == (2, 1)
        assert "b.xml: not text in UTF-8" in result.stderr
        assert f"Skipped {tmp_path / 'in/video.mp4'}: a binary file" in result.stderr
        assert contents(tmp_path / output) == expected


def test_an_output_folder_inside_the_input_is_not_read_again(write):
    folder = write("in/a.xml", DIRTY).parent
    for source in (folder, folder, folder / "a.xml"):
        assert run("filter", source, "-o", folder / "out").exit_code == 0
    assert contents(folder) == {"a.xml": DIRTY, "out/a.xml": CLEAN}


def test_an_output_never_lands_on_another_input(write, tmp_path):
    write("in/a.xml", DIRTY)
    write("in/in/a.xml", xml())
    assert "another input" in run("filter", tmp_path / "in", "-o", tmp_path).stderr
    assert contents(tmp_path) == {"a.xml": CLEAN, "in/a.xml": DIRTY, "in/in/a.xml": xml()}


def test_check_takes_a_folder_and_names_each_verdicts_file(write, tmp_path):
    first, last = write("in/a.txt", "nmsl"), write("in/sub/c.xml", CLEAN)
    write("in/b.jsonl", b"\xff")
    write("in/video.mp4", b"\0")
    result = run("check", "--json", tmp_path / "in")
    found = [(one["file"], one["hide"]) for one in map(json.loads, result.stdout.splitlines())]
    assert (found, result.exit_code) == ([(str(first), True), (str(last), False)], 2)
    assert result.stderr.count("Error") == result.stderr.count("b.jsonl") == 1


def test_odd_text_and_wrong_types_get_a_verdict_or_their_own_error(write):
    texts = ["\ud800nmsl", "\0nmsl\0", "好" * 2**20]
    fine = [{"text": text, "time": 1e308, "mode": 10**30, "count": 10**30} for text in texts]
    odd = [{"text": "甲", name: "\udfff"} for name in ("id", "sender")] + [
        {"text": "甲", "protect": ["\ud800"]}
    ]
    wrong = [None, 1, "a", [], {"text": 1}, {"text": ["a"]}, {"text": "a", "time": float("nan")}]
    wrong += [
        {"text": "a", name: {}} for name in ("id", "kind", "time", "mode", "sender", "count", "protect")
    ]
    lines = [*map(json.dumps, fine + odd + wrong), "[" * 10**5, "9" * 10**4, "x" * 2**23, '{"text": "nmsl"}']
    path = write("a.jsonl", "\n".join(lines))
    *found, enormous, last = verdicts(path, "--protect", "乙\udcff")
    assert [one["text"] for one in found[:3] if "error" not in one] == texts
    assert [one["hide"] for one in (*found[:2], last)] == [True] * 3
    assert ["error" in one for one in found[len(fine + odd) :]] == [True] * (len(wrong) + 2)
    assert enormous["error"] == f"line {len(lines) - 1}: larger than 8 MB, the limit for one item"
    assert f"of {len(lines)} hidden" in run("check", path).stdout


def test_odd_text_in_danmaku_is_filtered_like_any_other(write):
    kept = element("泪目")
    path = write("a.xml", xml("<d>nmsl&#xD800;&#0;\0</d>", kept, element("nmsl" + "啊" * 2**20)))
    assert "nmsl\\ud800\\u0000\\u0000" in run("check", path).stdout
    assert (run("filter", path, "-o", path).exit_code, path.read_bytes()) == (0, xml(kept))


def test_entities_do_nothing_in_danmaku_or_blocklists(write):
    secret = write("secret.txt", "nmsl").as_uri()
    declared = write("secret.dtd", '<!ENTITY e9 "nmsl">').as_uri()
    bomb = '<!ENTITY e0 "nmsl">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 20}">' for n in range(9))
    for doctype in (
        f"[{bomb}]",
        f'[<!ENTITY e9 SYSTEM "{secret}">]',
        f'[<!ENTITY % more SYSTEM "{declared}">%more;]',
        f'SYSTEM "{declared}"',
        '[<!ATTLIST item enabled CDATA "copied into every item">]',
    ):
        danmaku = write("a.xml", f"<!DOCTYPE i {doctype}><i><d>&e9;</d></i>")
        assert [one["text"] for one in verdicts(danmaku)] == ["&e9;"]
        rules = write("b.xml", f"<!DOCTYPE filters {doctype}><filters><item>t=&e9;</item></filters>")
        result = run("rules", "import", rules)
        assert (result.exit_code, "not a blocklist" in result.stderr) == (2, True)
    assert run("rules", "list").stdout == ""


def test_bad_input_exits_with_2_and_names_the_cause(write, tmp_path):
    huge, output = write("huge.xml", ""), write("out.xml", "precious")
    (empty := tmp_path / "empty").mkdir()
    with huge.open("wb") as file:
        file.truncate(2**30 + 1)
    for arguments, cause in [
        (["check", tmp_path / "missing.txt"], "missing.txt"),
        (["check", empty], "holds no file"),
        (["filter", tmp_path, "-o", output], "must be one too"),
        (["check", output, "--protect", "\u200b "], "blank"),
        (["check", write("latin.txt", "é ÿ".encode("latin-1"))], "UTF-8"),
        (["check", output, "--json", "--csv"], "either"),
        (["check", write("bad.jsonl", "{}\n[]")], "none of its items"),
        (["check", "--json", tmp_path / "bad.jsonl"], "none of its items"),
        (["filter", tmp_path / "bad.jsonl", "-o", tmp_path / "never.jsonl"], "none of its items"),
        (["check", huge], "1 GB"),
        (["check", output, "--only", "rudeness"], "choose from abuse"),
        (["filter", write("cut.pb", record("弹幕")[:-2]), "-o", tmp_path / "never.pb"], "cut off"),
        (["filter", write("a.txt", "泪目"), "-o", output], "the ending .txt"),
        (["filter", write("a.xml", DIRTY), "-o", tmp_path / "never.ass"], "the ending .xml."),
        (["filter", tmp_path / "a.xml", "-o", tmp_path / "never.xml.gz"], "the ending .xml."),
        (["filter", write("a.xml.gz", gzip.compress(DIRTY)), "-o", output], "the ending .xml.gz"),
        (["filter", write("a.xml", xml()), "-o", tmp_path / "nowhere/a.xml"], "Cannot write"),
        (["token", "--revoke", 9], "No client"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert (output.read_text(), list(tmp_path.glob("never*"))) == ("precious", [])


@pytest.mark.parametrize("command", ["check", "rules import", "restore"])
def test_a_closed_standard_input_is_named(command, monkeypatch, capsys):
    # As Python leaves it after `<&-`.
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit) as ended:
        main([*command.split(), "-"])
    assert (ended.value.code, "Standard input is closed" in capsys.readouterr().err) == (2, True)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_output_stops_neither_the_filter_nor_the_daemon(stream, write, tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("localguard.cli.daemon.serve_forever", lambda app, _: served.append(app))
    source, kept = write("a.xml", DIRTY), tmp_path / "kept.xml"
    for arguments in (["filter", str(source), "-o", str(kept)], ["serve", "--port", "0"]):
        monkeypatch.setattr(sys, stream, None)
        main(arguments, standalone_mode=False)
    assert (kept.read_bytes(), len(served)) == (CLEAN, 1)


def test_a_token_works_until_it_is_revoked(home):
    token, tokens = run("token", "--name", "my script").stdout.strip(), Tokens(Store(home))
    assert tokens.grant(token)
    report = run("doctor", "--port", free_port()).stdout
    assert all(
        fact in report for fact in ("1: my script", "CPUExecutionProvider", "spam: loads", "not running")
    )
    run("token", "--revoke", 1)
    assert not tokens.grant(token)


def test_a_folder_of_every_format_is_filtered_and_its_other_files_are_named(write, tmp_path):
    others = {"info.json": b'{"title": "a"}', "a.srt": b"nmsl", "a.log": b"nmsl", "sizes.csv": b"a,b\n1,2"}
    before = others | {name: writer([(1, "泪目"), (2, "nmsl")]) for name, writer in WRITERS.items()}
    after = {name: writer([(1, "泪目")]) for name, writer in WRITERS.items()}
    for name, content in before.items():
        write(f"in/{name}", content)
    # In place, text may be somebody's notes.
    for output, expected in (("out", after), ("in", others | after | {"a.txt": before["a.txt"]})):
        result = run("filter", tmp_path / "in", "-o", tmp_path / output)
        assert (result.exit_code, contents(tmp_path / output)) == (0, expected)
        assert all(f"Skipped {tmp_path / 'in' / name}: " in result.stderr for name in others)


def test_a_column_can_be_chosen(write):
    path = write("a.csv", table([["评论", "回复内容"], ["泪目", "nmsl"]]))
    assert (run("check", path).exit_code, verdicts(path, "--column", "回复内容")[0]["hide"]) == (2, True)


def test_the_report_opens_in_excel_and_holds_no_formula(write, tmp_path):
    texts = ["nmsl", "=1+1", " @SUM(A1)", "＝1", "\t-1", 'a;=cmd|"x"', "两\n行\x1b", "1234567890123456789"]
    path = write("a.jsonl", "\n".join(json.dumps({"text": text, "sender": "+1"}) for text in texts))
    printed = run("check", "--csv", path).stdout_bytes
    assert " of 8 hidden" in run("check", "--csv", path, "-o", tmp_path / "report.csv").stdout
    assert printed == (tmp_path / "report.csv").read_bytes()
    assert printed.startswith(b"\xef\xbb\xbffile,") and printed.endswith(b"\r\n")
    rows = list(csv.DictReader(io.StringIO(printed.decode("utf-8-sig"), newline="")))
    assert (rows[0]["hide"], rows[0]["categories"], rows[0]["sender"]) == ("yes", "abuse", "'+1")
    assert [row["text"] for row in rows[1:]] == [
        *("'=1+1", "' @SUM(A1)", "'＝1", "'\t'-1", 'a;\'=cmd|"x"', "两\n行\\u001b", "'1234567890123456789")
    ]
    assert run("check", "--csv", path, "-o", path).exit_code == 2


def test_no_escape_sequence_reaches_the_terminal_from_any_command(write):
    evil = "坏\x1b]0;x\x07\x9b2J\u202e"
    run("rules", "add", "word", evil)
    run("token", "--name", evil)
    backup = json.loads(run("backup").stdout)
    assert backup["rules"][0]["pattern"] == evil
    backup["settings"][evil] = 1
    for arguments in (
        ["restore", write("backup.json", json.dumps(backup))],
        ["rules", "import", write("list.json", json.dumps([{"type": 1, "filter": f"({evil}"}]))],
        ["rules", "list"],
        ["rules", "export"],
        ["backup"],
        ["doctor", "--port", free_port()],
        ["check", f"{evil}.txt"],
        ["check", write("a.csv", f"a,{evil}\n1,2")],
        ["backup", "a", evil],
    ):
        output = run(*arguments).output
        assert "坏" in output and not set(output) & set("\x1b\x07\x9b\u202e"), arguments


def test_the_viewers_levels_for_one_kind_apply_unless_an_option_sets_them(home):
    Store(home).change_settings(SettingsChange(surfaces={"comment": {"abuse": 0}}))
    lines = '{"text": "nmsl", "kind": "comment"}\n{"text": "nmsl"}'
    assert [one["hide"] for one in verdicts("-", stdin=lines)] == [False, True]
    assert [one["hide"] for one in verdicts("-", "--level", 2, stdin=lines)] == [True, True]


def test_the_title_and_the_wish_to_merge_reach_the_pipeline_and_counts_the_file(write, monkeypatch):
    contexts = []

    def judge(_, items, settings, context, **options):
        contexts.append((context.title, context.merge))
        return [Verdict(items[0], count=12), Verdict(items[1], hide=True)]

    monkeypatch.setattr(Pipeline, "judge", judge)
    path = write("a.xml", xml(element("好耶"), element("好耶", id=2)))
    run("check", path)
    run("filter", path, "-o", path, "--title", "第一集", "--merge")
    assert (contexts, path.read_bytes()) == ([("", False), ("第一集", True)], xml(element("好耶 ×12")))


@pytest.mark.parametrize("marked", ["{}₍₅₎", "₍₅₎{}", "{} [x5]"])
@pytest.mark.parametrize("name", ["a.xml", "a.pb"])
def test_merging_a_file_replaces_pakkus_mark_and_keeps_counts_exact(write, name, marked):
    texts = [marked.format("好耶"), "好耶", "好耶₍₃₎", marked.format("泪目"), "前方高能", "前方高能！"]
    whole, part = (xml, element) if name == "a.xml" else (segment, record)
    path = write(name, whole(*(part(text, id=n, sender=f"a{n}") for n, text in enumerate(texts, 1))))
    run("filter", path, "-o", path, "--merge", "--only", "repeat")
    left = [item.text for item in file_items(path.read_bytes(), name)]
    assert left == ["好耶 ×9", marked.format("泪目"), "前方高能 ×2"]
