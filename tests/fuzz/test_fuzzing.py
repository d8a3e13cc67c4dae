import subprocess
import sys
from importlib.util import find_spec

import pytest

from localguard.core.rule import Rule
from localguard.rules.backup_file import read_backup
from localguard.rules.blocklist import read_blocklist, write_blocklist
from localguard.rules.drafts import parse_draft
from localguard.rules.saved import SavedRules
from localguard.storage.backup import backup_text, make_backup, restore_backup
from localguard.storage.store import Store
from tests.support.daemon import ROOT


@pytest.mark.skipif(not find_spec("atheris"), reason="atheris is not installed")
def test_a_short_seeded_run_finds_nothing(tmp_path):
    flags = ["-seed=1", "-runs=3000", "-max_len=1000", f"-artifact_prefix={tmp_path}/"]
    result = subprocess.run([sys.executable, "-m", "tests.fuzz", *flags], cwd=ROOT, capture_output=True)
    report = (result.stdout + result.stderr).decode(errors="replace")
    assert (result.returncode, "Done 3000 runs" in report) == (0, True), report


def test_a_rule_that_ends_like_indentation_is_not_exported_as_another():
    rule = Rule("word", "a\n ")
    assert [entry.code for entry in write_blocklist([rule], "xml")[1]] == ["not_xml"]
    assert read_blocklist(write_blocklist([rule], "json")[0].encode())[0].pattern == rule.pattern


@pytest.mark.parametrize(
    ("line", "example"), [("[x2][x3]好", "[x3]好"), ("回复 @甲 :回复 @乙 :", "回复 @乙 :")]
)
def test_a_restored_example_is_the_one_that_was_saved(home, line, example):
    store = Store(home)
    SavedRules(store).add([parse_draft({"type": "like", "pattern": line})])
    restore_backup(store, read_backup(backup_text(make_backup(store)).encode()))
    assert [rule.pattern for rule in SavedRules(store).rules()[0]] == [example]
