"""Whatever is imported is declared, and whatever is declared is locked."""

import ast
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import start
from localguard.inference.cards import BUILDS
from tests.support.daemon import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GROUPS = {"runtime": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
# Where a module is not named as its distribution is.
DISTRIBUTIONS = {
    "ahocorasick": "pyahocorasick",
    "Foundation": "pyobjc-framework-cocoa",
    "google": "protobuf",
    "PIL": "pillow",
    "quickjs": "quickjs-ng",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def name_of(requirement):
    return canonicalize_name(Requirement(requirement).name)


def pins(file):
    lines = [line for line in (ROOT / file).read_text("utf-8").splitlines() if not line.startswith("#")]
    return {name_of(line): line.partition("==")[2].split()[0] for line in lines}


def imported(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "extras"),
    [
        ("localguard", []),
        ("training", ["training"]),
        ("packaging", ["installers"]),
        ("benchmarks", ["dev", "training"]),
        ("tests", ["dev", "training"]),
    ],
)
def test_every_import_is_declared(folder, extras):
    own = {path.stem for path in [*ROOT.iterdir(), *(ROOT / "packaging").iterdir()]} - {"packaging"}
    modules = {module for file in (ROOT / folder).rglob("*.py") for module in imported(file)}
    needed = {
        canonicalize_name(DISTRIBUTIONS.get(name, name)) for name in modules - own - sys.stdlib_module_names
    }
    assert needed - {name_of(need) for group in ["runtime", *extras] for need in GROUPS[group]} == set()


def test_the_lock_has_a_fitting_version_of_everything_declared():
    locked = pins("constraints.txt")
    for need in (need for group in GROUPS.values() for need in group):
        assert name_of(need) in locked, f"Run packaging/lock.py for {need}"
        assert locked[name_of(need)] in Requirement(need).specifier, f"Run packaging/lock.py for {need}"


def test_the_lock_has_what_those_need_in_turn():
    locked = pins("constraints.txt")
    for distribution in metadata.distributions():
        # PyTorch's own needs differ with its build.
        if canonicalize_name(distribution.name) in locked.keys() - {"torch"}:
            for need in map(Requirement, distribution.requires or ()):
                if not need.marker or need.marker.evaluate({"extra": ""}):
                    assert canonicalize_name(need.name) in locked, distribution.name


@pytest.mark.parametrize("build", BUILDS)
def test_each_cuda_build_is_pinned_whole(build):
    versions = pins(f"packaging/{build}.txt")
    assert next(version for name, version in versions.items() if "cuda-runtime" in name)[:2] == build[-2:]
    assert versions.keys().isdisjoint(pins("constraints.txt"))


def test_the_start_command_and_the_package_name_the_same_pythons():
    versions = [f"3.{minor}" for minor in range(20, 6, -1)]
    assert tuple(SpecifierSet(PROJECT["requires-python"]).filter(versions)) == start.PYTHONS
