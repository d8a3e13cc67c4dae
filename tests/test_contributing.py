"""Follows the guide's first section, on a copy of the modules that it touches."""

import re
import sys
from pathlib import Path
from types import ModuleType

from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.finding import Finding
from localguard.core.item import Item
from localguard.core.settings import SettingsChange
from localguard.detectors.base import Detector
from localguard.pipeline import Pipeline
from localguard.storage.store import Store

ROOT = Path(__file__).parents[1]


def module(path, source):
    loaded = ModuleType(path.removesuffix(".py").replace("/", "."))
    exec(compile(source, path, "exec"), vars(loaded))
    return loaded


def patched(source, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] != "+")
        assert source.count(before) == 1, before
        source = source.replace(before, "".join(line[1:] for line in lines if line[0] != "-"))
    return source


def test_the_example_detector_works_as_written(monkeypatch):
    section = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8").split("\n## ")[1]
    file, (registry, diff), test = re.findall(r"```\w+\n# (\S+)\n(.*?)```", section, re.DOTALL)
    detector = module(*file)
    monkeypatch.setitem(sys.modules, detector.__name__, detector)
    registered = module(registry, patched((ROOT / registry).read_text(encoding="utf-8"), diff))
    monkeypatch.setattr("localguard.pipeline.build_detectors", registered.build_detectors)
    (check,) = (each for name, each in vars(module(*test)).items() if name.startswith("test_"))
    check(Pipeline())


def test_a_new_category_takes_one_line(monkeypatch, home):
    class Shouting(Detector):
        name = "shouting"

        def find(self, line, request):
            return Finding("shouting", 3, self.name)

    monkeypatch.setitem(DEFAULT_LEVELS, "shouting", 2)
    monkeypatch.setattr("localguard.pipeline.build_detectors", lambda *_: [Shouting()])
    store, pipeline = Store(home), Pipeline()
    assert not pipeline.judge([Item("啊")], store.settings()[0])[0].hide
    store.change_settings(SettingsChange(levels={"shouting": 3}))
    assert pipeline.judge([Item("啊")], store.settings()[0])[0].hide
