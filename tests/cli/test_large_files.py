"""Files that are judged in parts, and commands that run short of memory or disk, or are stopped."""

import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.cli import parts
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.formats.reading import file_items
from localguard.formats.records import Record
from localguard.pipeline import Pipeline
from localguard.storage import files
from tests.cli.test_cli import DIRTY, run, verdicts
from tests.fuzz import targets
from tests.support.builders import element, xml
from tests.support.daemon import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and nameless files")

MEMORY_CAP = "resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)"
RECORDING = xml(*(element("nmsl" if number % 2 else "泪目", time=number * 60) for number in range(1000)))


def run_apart(prelude, *arguments, **options):
    """The command in a process of its own, after the code `prelude`."""
    program = f"import os, resource, signal\n{prelude}\nfrom localguard.cli import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": ROOT, "text": True} | options,
        # Each thread's stack counts against the cap, and numpy would start one for every core.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )


def sparse(path, size, start=b"", end=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
        file.seek(size)
        file.write(end)
    return path


@given(st.lists(st.sampled_from([b"\r", b"\n", b"\r\n", b"\xef\xbb\xbf", "好".encode(), b" ", b"a" * 30])))
def test_lines_are_the_same_wherever_the_chunks_are_cut(pieces):
    targets.lines(b"".join(pieces))


@given(st.lists(st.sampled_from([0, 1, 1, 1, 600]), min_size=30, max_size=200))
def test_parts_are_bounded_and_give_each_record_once(lengths):
    records = [Record(Item("a" * length, id=place), (0, 0)) for place, length in enumerate(lengths)]

    def judge(items):
        assert len(items) <= 20 and sum(len(item.text) for item in items) <= 4000
        return [Verdict(item) for item in items]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "_PART_ITEMS", 20)
        patch.setattr(parts, "_PART_CHARACTERS", 1000)
        judged = [pair for part in parts.judge_in_parts(records, judge) for pair in part]
    assert judged == [(record, Verdict(record.item)) for record in records]


def test_an_ordinary_file_is_one_part():
    records = [Record(Item("好" * 100), (0, 0))] * 50_000
    assert [len(part) for part in parts.judge_in_parts(records, list)] == [50_000]


def test_floods_crowds_and_subtitles_cross_the_edge_of_a_part(pipeline, tmp_path, monkeypatch):
    scene = [
        *(("泪目", 1, "one") for _ in range(5)),
        *(("合影", 1, f"person{number}") for number in range(6)),
        *((text, 4, "subtitler") for text in ("春天来了", "花都开了", "我们回家", "明天再见")),
        ("好耶", 4, "other"),
    ]
    # Parts advance by 49 lines, so their edges fall at every place of the scene's 16.
    monkeypatch.setattr(parts, "_PART_ITEMS", 61)
    lines = [
        element(text, id=place, time=turn * 100 + place / 2, mode=mode, sender=sender)
        for turn in range(52)
        for place, (text, mode, sender) in enumerate(scene)
    ]
    (path := tmp_path / "a.xml").write_bytes(xml(*lines))
    settings = Settings(levels={"flood": 2, "junk": 2, "cover": 2})
    whole = [verdict.hide for verdict in pipeline.judge(file_items(xml(*lines), "a.xml"), settings)]
    assert whole[:16] == [False] * 2 + [True] * 3 + [False] * 10 + [True]
    assert pipeline.judge([Item("合影")], settings)[0].hide

    assert [one["hide"] for one in verdicts(path, "--only", "flood,junk,cover")] == whole
    run("filter", path, "-o", path, "--only", "flood,junk,cover")
    assert path.read_bytes() == xml(*(line for line, hide in zip(lines, whole, strict=True) if not hide))


@on_linux
def test_files_larger_than_the_memory_are_read_and_those_past_the_limit_refused(tmp_path):
    size = 410 * 2**20
    sparse(tmp_path / "b.txt", size, b"nmsl" + b"\n" * 2000, b"\nnmsl")
    sparse(tmp_path / "c.xml", 2**30 + 1)
    with subprocess.Popen(["head", "-c", str(2**30 + 1), "/dev/zero"], stdout=subprocess.PIPE) as endless:
        result = run_apart(MEMORY_CAP, "check", tmp_path, "-", stdin=endless.stdout)
    assert "b.txt: 2 of 3 hidden" in result.stdout
    assert "c.xml: larger than 1 GB" in result.stderr
    assert (result.returncode, "standard input: larger than 1 GB" in result.stderr) == (2, True)
    recording = sparse(tmp_path / "a.xml", size, b"<i><d>nmsl</d>", b"<d>nmsl</d></i>")
    assert "2 of 2 hidden" in run_apart(MEMORY_CAP, "filter", recording, "-o", os.devnull).stderr


@on_linux
@pytest.mark.parametrize(
    ("command", "start", "entry", "count", "cause"),
    [
        ("rules import", "[", "[],", 10**7, "20,000 rules"),
        ("rules import", "<filters>", "<item>", 5 * 10**6, "20,000 rules"),
        ("restore", '{"localguard_backup": 2, "rules": [', "{},", 10**7, "20,000 rules"),
        ("rules import", "[", "", 0, "32 MB"),
    ],
)
def test_too_many_rules_are_refused_in_little_memory(tmp_path, command, start, entry, count, cause):
    content = (start + entry * count).encode()
    with sparse(tmp_path / "list", len(content) if count else 2**30, content).open("rb") as file:
        result = run_apart(MEMORY_CAP, *command.split(), "-", stdin=file)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("kind", "count", "limit"), [(0, 20_001, "20,000 rules"), (1, 20_000, "2,000 regexes")]
)
def test_a_list_past_a_limit_adds_nothing(kind, count, limit):
    rows = [{"type": kind, "filter": f"a{number}"} for number in range(count)]
    result = run("rules", "import", "-", stdin=json.dumps(rows))
    assert (result.exit_code, limit in result.stderr, run("rules", "list").stdout) == (2, True, "")


def midway(signal_name):
    """Sends the signal once most of the draft is written."""
    return f"""
from localguard.cli import parts
from localguard.pipeline import Pipeline
parts._PART_ITEMS, judge = 100, Pipeline.judge
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupted(self, items, *arguments, **options):
    if items[0].time > 800 * 60:
        os.kill(os.getpid(), signal.{signal_name})
    return judge(self, items, *arguments, **options)
Pipeline.judge = interrupted
"""


@on_linux
@pytest.mark.parametrize(
    ("prelude", "status", "message"),
    [
        (midway("SIGKILL"), -9, ""),
        (midway("SIGINT"), 1, "Aborted"),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))", 2, "Cannot write"),
    ],
    ids=["killed", "Ctrl+C", "disk full"],
)
def test_a_stopped_filter_leaves_its_input_whole_and_no_draft(tmp_path, prelude, status, message):
    (path := tmp_path / "a.xml").write_bytes(RECORDING)
    result = run_apart(prelude, "filter", path, "-o", path)
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], RECORDING)


@on_linux
def test_without_nameless_files_the_next_write_clears_a_killed_ones_draft(tmp_path, monkeypatch):
    (path := tmp_path / "a.xml").write_bytes(RECORDING)
    path.chmod(0o600)
    prelude = (
        midway("SIGKILL") + "from localguard.storage import files\nfiles._nameless_file = lambda *_: None"
    )
    assert run_apart(prelude, "filter", path, "-o", path).returncode == -signal.SIGKILL
    assert (len(list(tmp_path.iterdir())), path.read_bytes()) == (2, RECORDING)
    monkeypatch.setattr(files, "_nameless_file", lambda *_: None)
    files.write_atomically(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes(), path.stat().st_mode & 0o777) == (
        [path],
        b"new",
        0o600,
    )


def test_a_recording_that_grows_meanwhile_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "a.xml").write_bytes(DIRTY)
    judge = Pipeline.judge

    def judge_while_recording(*arguments, **options):
        with path.open("ab") as file:
            file.write(b"<d>new</d>")
        return judge(*arguments, **options)

    monkeypatch.setattr(Pipeline, "judge", judge_while_recording)
    assert "still being written" in run("filter", path, "-o", path).stderr
    assert path.read_bytes() == DIRTY + b"<d>new</d>"


@on_linux
def test_only_a_terminal_is_shown_progress(tmp_path):
    import termios

    (path := tmp_path / "a.xml").write_bytes(DIRTY)
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stderr:
        assert run_apart("", "filter", path, "-o", os.devnull, stderr=stderr).stdout == ""
        assert b"a.xml:   0%|" in shown.read(4096)
    assert run("filter", path, "-o", os.devnull).stderr == f"{path}: 1 of 2 hidden (abuse 1)\n"
