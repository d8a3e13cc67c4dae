"""Which build of ONNX Runtime the start command installs. pip and the card are stand-ins."""

import os
import sys

import pytest

import start

GPU_BUILD = "onnxruntime-gpu[cuda,cudnn]>=1.21"


@pytest.fixture
def pip(tmp_path, monkeypatch):
    def pip(_python, *arguments):
        pip.calls.append((arguments[0], arguments[-1]))
        return arguments[-1] != pip.failing

    pip.calls, pip.failing = [], None
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(start, "CHECKOUT", tmp_path)
    monkeypatch.setattr(start.venv, "create", lambda folder, **_: folder.mkdir())
    monkeypatch.setattr(start, "_pip", pip)
    return pip


def test_the_gpu_build_replaces_the_other_once(pip):
    for _ in range(2):
        start.prepare(".venv", with_cuda=True)
    assert pip.calls == [("install", "."), ("uninstall", "onnxruntime"), ("install", GPU_BUILD)]


def test_a_failed_gpu_build_leaves_the_cpu_one(pip):
    pip.failing = GPU_BUILD
    for _ in range(2):
        start.prepare(".venv", with_cuda=True)
    assert pip.calls[-1] == ("install", "onnxruntime")
    assert pip.calls.count(("install", GPU_BUILD)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("answer", "arguments", "wanted"),
    [
        ("GPU 0: NVIDIA GeForce", [], True),
        ("GPU 0: NVIDIA GeForce", ["--device=cpu"], False),
        ("No devices found.", [], False),
    ],
)
def test_cuda_is_for_those_with_a_card(tmp_path, monkeypatch, answer, arguments, wanted):
    program = tmp_path / "nvidia-smi"
    program.write_text(f"#!/bin/sh\necho '{answer}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert start.wants_cuda(arguments) is wanted
