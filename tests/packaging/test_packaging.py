"""What can be checked of the installers without building a bundle."""

import importlib
import os
import re
import shutil

import pytest

from tests.support.daemon import ROOT
from tests.support.desktop import linux_only


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


@pytest.mark.parametrize(
    ("cuda", "expected"), [(False, ["onnxruntime"]), (True, ["onnx", "onnxruntime-gpu[cuda,cudnn]"])]
)
def test_each_flavour_has_one_onnx_runtime(load, cuda, expected):
    names = [re.split("[<>=;]", need)[0] for need in load("build").requirements(cuda=cuda)]
    assert [name for name in names if name.startswith("onnx")] == expected


@linux_only
def test_the_windows_installer_compiles_without_warnings_and_every_program_is_signed(
    load, tmp_path, monkeypatch
):
    if not shutil.which("makensis") and not os.environ.get("CI"):
        pytest.skip("makensis is not installed")
    bundle, signed = tmp_path / "我的 bundle", tmp_path / "signed"
    (bundle / "_internal").mkdir(parents=True)
    for name in ("localguard.exe", "LICENSE", "_internal/python3.dll"):
        (bundle / name).write_text(name)
    monkeypatch.setenv("LOCALGUARD_SIGN", f'echo >> "{signed}"')

    (installer,) = load("for_windows").build(bundle, str(tmp_path / "localguard"), quick=False)
    assert installer.read_bytes().startswith(b"MZ")
    program, uninstaller = signed.read_text().splitlines()
    assert program.endswith("localguard.exe")
    assert uninstaller != program
