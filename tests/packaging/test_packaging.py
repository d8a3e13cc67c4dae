"""What can be checked of the installers without building a bundle."""

import importlib
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from localguard import __version__
from localguard.system import downloads
from tests.support.daemon import ROOT
from tests.support.desktop import linux_only


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


@pytest.mark.parametrize(("cuda", "expected"), [(None, ["onnxruntime"]), ("12", ["onnx", "cuda12.txt"])])
def test_each_flavour_has_one_onnx_runtime_and_the_lock(load, cuda, expected):
    arguments = " ".join(load("build").requirements(cuda))
    assert re.findall(r"onnx\w*(?=>)|cuda\d+\.txt", arguments) == expected
    assert f"--constraint={ROOT / 'constraints.txt'}" in arguments


@pytest.fixture
def manifest(load, tmp_path, monkeypatch):
    copy = Path(shutil.copy(ROOT / "extension/manifest.json", tmp_path))
    monkeypatch.setattr(load("prepare_release"), "MANIFEST", copy)
    monkeypatch.setattr(downloads, "extension_folder", lambda: tmp_path)
    return copy


def test_a_release_learns_where_it_is_downloaded(load, manifest):
    before = json.loads(manifest.read_bytes())
    assert downloads.download_page() is None
    load("prepare_release").prepare("https://example.invalid/a/b", f"v{__version__}")
    assert json.loads(manifest.read_bytes()) == before | {"homepage_url": "https://example.invalid/a/b"}
    assert downloads.download_page() == "https://example.invalid/a/b/releases/latest"


def test_a_tag_must_name_the_version(load, manifest):
    with pytest.raises(SystemExit, match=f"v0.0.1.*{__version__}"):
        load("prepare_release").prepare("https://example.invalid/a/b", "v0.0.1")


@linux_only
def test_the_windows_installer_compiles_with_its_runtime_and_every_program_is_signed(
    load, tmp_path, monkeypatch
):
    if not shutil.which("makensis") and not os.environ.get("CI"):
        pytest.skip("makensis is not installed")
    bundle, signed = tmp_path / "我的 bundle", tmp_path / "signed"
    (bundle / "_internal").mkdir(parents=True)
    for name in ("localguard.exe", "LICENSE", "_internal/msvcp140.dll"):
        (bundle / name).write_text("outdated")
    (tmp_path / "System32").mkdir()
    runtime = ["msvcp140.dll", "msvcp140_1.dll", "vcruntime140.dll", "vcruntime140_1.dll"]
    for name in runtime:
        (tmp_path / "System32" / name).write_text("current")
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    monkeypatch.setenv("LOCALGUARD_SIGN", f'echo >> "{signed}"')

    (installer,) = load("for_windows").build(bundle, str(tmp_path / "localguard"), quick=False)
    assert installer.read_bytes().startswith(b"MZ")
    assert [(bundle / "_internal" / name).read_text() for name in runtime] == ["current"] * 4
    program, uninstaller = signed.read_text().splitlines()
    assert program.endswith("localguard.exe")
    assert uninstaller != program
