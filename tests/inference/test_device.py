"""CUDA's float graphs and every way back to the CPU. Without a card, the CPU plays its part."""

import ctypes.util
import json

import numpy as np
import onnx
import onnxruntime
import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.core.item import Item
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.inference.device import CPU_PROVIDER, CUDA_PROVIDER, Device
from localguard.inference.float_graph import float_graph
from localguard.pipeline import Pipeline
from tests.support.daemon import free_port

RealSession = onnxruntime.InferenceSession
ITEMS = [
    Item("前面的是不是脑残"),
    Item("这首歌真好听"),
    Item("you are a worthless piece of shit"),
    Item("柚子茶太难看了", protect=("柚子茶",)),
    Item("柚子茶太好看了", protect=("柚子茶",)),
    Item("生来爱远游，日暮上高楼，快意江湖里，乐在水东流", kind="comment"),
]


class Card:
    """Runs the graphs meant for CUDA on the CPU, and fails as told."""

    def __init__(self):
        self.fault, self.runs = None, 0

    def session(self, model, options, providers, **rest):
        real = RealSession(model, options, providers=[CPU_PROVIDER], **rest)
        if providers == [CPU_PROVIDER] or self.fault == "no libraries":
            return real
        if self.fault == "no driver":
            raise RuntimeError("CUDA failure 35: driver version is insufficient")
        return OnCard(self, real)


class OnCard:
    def __init__(self, card, real):
        self.card, self.real = card, real

    def get_providers(self):
        return [CUDA_PROVIDER, CPU_PROVIDER]

    def run(self, outputs, inputs):
        if self.card.fault == "no memory":
            raise RuntimeError("CUDA failure 2: out of memory")
        self.card.runs += 1
        results = self.real.run(outputs, inputs)
        return [result * np.nan for result in results] if self.card.fault == "nonsense" else results


@pytest.fixture
def card(monkeypatch):
    card = Card()
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA_PROVIDER, CPU_PROVIDER])
    monkeypatch.setattr("localguard.inference.device._DRIVER", ctypes.util.find_library("c") or "msvcrt")
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(onnxruntime, "InferenceSession", card.session)
    return card


def judged(pipeline, items=ITEMS):
    return [verdict.as_json() for verdict in pipeline.judge(items, Settings())]


def hidden(verdicts):
    return [verdict["hide"] for verdict in verdicts]


@pytest.mark.parametrize("name", ["spam", "offense", "acrostic", "opinions"])
def test_a_float_graph_has_no_int8_operator(name):
    model = onnx.load_model_from_string(float_graph(MODELS / name / "model.onnx"))
    assert [
        node.op_type for node in model.graph.node if "uantize" in node.op_type or "Integer" in node.op_type
    ] == []


def test_auto_takes_a_card_that_works(pipeline, card):
    on_card = Pipeline(device=Device())
    assert hidden(judged(on_card)) == hidden(judged(pipeline)) == [True, False, True, True, False, False]
    assert on_card.models.device.state[:3] == ("cuda", CUDA_PROVIDER, "cuda_works")
    assert [slot.as_json()["state"] for slot in on_card.models.slots] == ["loaded"] * 4


def test_float_graphs_agree_with_int8_on_real_lines(pipeline, card, data_dir):
    rows = (data_dir / "bilibili/labelled/dev.jsonl").read_text(encoding="utf-8").splitlines()
    items = [
        Item(row["text"], kind=row["kind"]) for row in map(json.loads, rows) if row["sample"] == "random"
    ]
    on_card, on_cpu = (hidden(judged(each, items[::4])) for each in (Pipeline(device=Device()), pipeline))
    assert card.runs > 0
    assert np.mean(np.equal(on_card, on_cpu)) >= 0.995


def test_without_a_driver_auto_is_no_failure(card, monkeypatch):
    monkeypatch.setattr("localguard.inference.device._DRIVER", "no-such-driver")
    assert [Device(choice).state.reason for choice in ("auto", "cuda")] == ["no_cuda", "cuda_failed"]


def test_the_cpu_can_be_chosen_beside_a_card(card):
    judged(Pipeline(device=Device("cpu")))
    assert card.runs == 0


@pytest.mark.parametrize("fault", ["no driver", "no libraries", "no memory", "nonsense"])
def test_a_failure_at_start_falls_back(pipeline, card, fault):
    card.fault = fault
    failing = Pipeline(device=Device())
    assert judged(failing) == judged(pipeline)
    assert failing.models.device.state[:3] == ("cpu", CPU_PROVIDER, "cuda_failed")


def test_a_failure_midway_loses_no_request(pipeline, card):
    failing = Pipeline(device=Device("cuda"))
    failing.models.load_ahead()
    assert failing.models.device.is_cuda
    card.fault = "no memory"
    items = ITEMS + [Item(f"第{number}次看这个视频了") for number in range(600)]
    assert judged(failing, items) == judged(pipeline, items)
    assert "out of memory" in failing.models.device.state.message


def test_a_damaged_file_is_not_blamed_on_the_card(card, tmp_path):
    (tmp_path / "spam").mkdir()
    (tmp_path / "spam/vocabulary.json").symlink_to(MODELS / "spam/vocabulary.json")
    (tmp_path / "spam/model.onnx").write_bytes(b"not a model")
    models = Pipeline(tmp_path, Device()).models
    assert models.slots[0].get() is None
    assert models.device.is_cuda


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["doctor"], "CPU build"),
        (["doctor", "--device", "cpu"], "chosen"),
        (["--device", "CUDA", "doctor"], "CUDA failed"),
    ],
)
def test_doctor_names_the_provider_and_why(arguments, why, monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CPU_PROVIDER])
    result = CliRunner().invoke(main, [*arguments, "--port", str(free_port())])
    (line,) = (line for line in result.stdout.splitlines() if line.startswith("Device"))
    assert result.exit_code == 0
    assert CPU_PROVIDER in line
    assert why in line
