"""Which build of ONNX Runtime a card and its driver get, and what a viewer is told."""

import runpy
import sys

import onnxruntime
import pytest

from localguard.inference import cards, device
from localguard.inference.cards import Card, builds_for, find_card
from tests.support.desktop import linux_only


@pytest.mark.parametrize("system", ["linux", "win32"])
@pytest.mark.parametrize(
    ("card", "builds"),
    [
        pytest.param(Card(580, (8, 9)), ["cuda13", "cuda12"], id="RTX 4060"),
        pytest.param(Card(566, (8, 6)), ["cuda12"], id="RTX 3060 with an older driver"),
        pytest.param(Card(580, (7, 5)), ["cuda13", "cuda12"], id="GTX 1660"),
        pytest.param(Card(580, (6, 1)), ["cuda12"], id="GTX 1060"),
        pytest.param(Card(591, (12, 0)), ["cuda13"], id="RTX 5070"),
        pytest.param(Card(576, (12, 0)), [], id="RTX 5070 with an older driver"),
        pytest.param(Card(516, (7, 5)), [], id="a driver before CUDA 12"),
        pytest.param(Card(580, (5, 0)), [], id="GTX 750"),
    ],
)
def test_a_card_gets_only_builds_that_run_on_it(card, builds, system):
    assert builds_for(card, system) == builds


@linux_only
@pytest.mark.parametrize(
    ("script", "card"),
    [
        (r"printf '580.65.06, 6.1\n580.65.06, 12.0\n'", Card(580, (12, 0))),
        (r"printf '566.36, 8.6\r\n'", Card(566, (8, 6))),
        ("echo '580.65, [N/A]'", None),
        ("echo 'No devices were found'; exit 6", None),
        (None, None),
    ],
)
def test_the_drivers_answer_is_read(tmp_path, monkeypatch, script, card):
    if script:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(cards.platform, "machine", lambda: "x86_64")
    assert find_card() == card


@pytest.mark.parametrize(
    ("installed", "card", "better"),
    [
        ("", Card(580, (8, 9)), "cuda13"),
        ("12.8", Card(580, (8, 9)), None),
        ("13.0", Card(580, (6, 1)), "cuda12"),
        ("", None, None),
    ],
)
def test_another_build_is_advised_only_where_this_one_cannot_use_the_card(
    monkeypatch, installed, card, better
):
    monkeypatch.setattr(onnxruntime, "cuda_version", installed, raising=False)
    monkeypatch.setattr(device, "find_card", lambda: card)
    assert device.better_build() == better


def test_a_missing_visual_cpp_runtime_is_named(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed while importing it')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime")
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match=r"(?s)运行库.*Visual C\+\+ runtime.*vc_redist"):
        runpy.run_path(device.__file__)
