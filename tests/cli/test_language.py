"""To add a sentence: write it as a `Message`, or as a constant for an error, `help=` or a logged warning.

Then give its Chinese under "sentences" in localguard/cli/zh.json.
"""

import ast
import inspect
import json
import os
import re
import subprocess
import sys
from typing import get_args

import click
import pytest

from localguard.cli import main
from localguard.cli.language import CATALOGUE
from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.errors import LocalGuardError
from localguard.core.opinion import Polarity
from localguard.core.rule import SURFACES, TYPES
from tests.support.daemon import ROOT

PARTS = json.loads(CATALOGUE.read_bytes())
# What these say goes to a program or to the log file, in English.
NEVER_PRINTED = re.compile(r"server/(?!listening)|desktop/(?:host|tray)")


def errors(base=LocalGuardError):
    return {base.__name__}.union(*map(errors, base.__subclasses__()))


def said():
    """Each place that says something, with its first argument."""
    speakers = errors() | {"Message", "BadItem", "say", "warn", "warning"}
    for path in sorted((ROOT / "localguard").rglob("*.py")):
        if not NEVER_PRINTED.search(path.as_posix()):
            for call in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(call, ast.Call) and call.args:
                    name = ast.unparse(call.func).rpartition(".")[2]
                    if name in speakers:
                        yield f"{path.relative_to(ROOT)}:{call.lineno}", name, call.args[0]


def help_texts(command=main):
    yield inspect.cleandoc(command.help)
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            yield option.help
    for inner in getattr(command, "commands", {}).values():
        yield from help_texts(inner)


def has_words(template):
    return re.search("[A-Za-z]{2}", re.sub(r"\{[\w!:,.%]*\}", "", template))


def test_every_sentence_has_its_chinese_and_none_is_left_over():
    constants = {first.value for *_, first in said() if isinstance(first, ast.Constant)}
    sentences = (constants | set(help_texts())) - PARTS["click"].keys()
    assert sorted(filter(has_words, sentences - PARTS["sentences"].keys())) == [], __doc__
    assert sorted(PARTS["sentences"].keys() - sentences) == []


def test_no_sentence_is_put_together_before_it_can_be_translated():
    def is_fixed_in_english(name, first):
        if isinstance(first, ast.JoinedStr):
            return any(has_words(part.value) for part in first.values if isinstance(part, ast.Constant))
        return name in ("say", "warn") and isinstance(first, ast.Constant)

    assert [place for place, name, first in said() if is_fixed_in_english(name, first)] == [], __doc__


def test_every_term_has_its_chinese():
    assert {*DEFAULT_LEVELS, *TYPES, *SURFACES, *get_args(Polarity)} - PARTS["terms"].keys() == set()


def test_the_chinese_takes_the_same_values():
    def values(template):
        return sorted(re.findall(r"%[sr]|(?<=\{)\w+(?=[!:}])", template))

    for english, chinese in PARTS["sentences"].items():
        assert values(chinese) == values(english), english
    for english, chinese in PARTS["click"].items():
        assert set(values(chinese)) <= set(values(english)), english


@pytest.fixture
def run_in(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "nmsl"}\n{}', encoding="utf-8")

    def run(language, *arguments):
        result = subprocess.run(
            [sys.executable, "-m", "localguard", *arguments],
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"LANGUAGE": "", "LC_ALL": language, "PYTHONPATH": str(ROOT)},
            encoding="utf-8",
        )
        return result.returncode, result.stdout, result.stderr

    return run


def test_the_locale_chooses_the_language_of_help_output_and_errors(run_in):
    _, shown, _ = run_in("zh_CN.UTF-8", "--help")
    assert all(word in shown for word in ("用法：", "选项", "命令", "显示本帮助", "显示版本"))
    assert not re.search("[A-Za-z]+ [a-z]+ [a-z]+", shown.partition("\n")[2])
    assert run_in("zh_CN.UTF-8", "check", "a.jsonl", "gone.xml") == (
        2,
        "辱骂     nmsl\na.jsonl：共 2 条，屏蔽 1 条（辱骂 1），1 条无法读取\n",
        "a.jsonl：第 2 行：text：缺少此字段\n错误：gone.xml：文件或文件夹不存在\n",
    )
    status, _, complaint = run_in("zh_CN.UTF-8", "check")
    assert (status, "错误：缺少参数" in complaint) == (2, True)


def test_json_is_the_same_in_every_language(run_in):
    assert run_in("zh_CN.UTF-8", "check", "--json", "a.jsonl") == run_in(
        "C.UTF-8", "check", "--json", "a.jsonl"
    )
