"""Exports a network to ONNX, and quantizes it so that every CPU and every batch gives the same scores."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array
from onnxruntime.quantization import (
    CalibrationDataReader,
    QuantFormat,
    QuantType,
    quantize_dynamic,
    quantize_static,
)
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

Inputs = Mapping[str, np.ndarray]


class Int8Table(nn.Module):
    """An embedding table at one byte a weight, which ONNX Runtime's quantizer would leave at four."""

    table: Tensor

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.scale = max(float(weights.detach().abs().max()), 1e-6) / 127
        self.register_buffer("table", (weights.detach() / self.scale).round().to(torch.int8))

    def forward(self, rows: Tensor) -> Tensor:
        return functional.embedding(rows, self.table).float() * self.scale


def export_float(model: nn.Module, example: Inputs, path: Path) -> None:
    """Every input's first two axes are lines and positions."""
    with warnings.catch_warnings():
        # The tracer warns of every Python loop, and the dynamo exporter fails on packed LSTMs.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model.cpu().eval(),
            tuple(map(torch.from_numpy, example.values())),
            path,
            input_names=list(example),
            output_names=["logits"],
            dynamic_axes={name: {0: "lines", 1: "positions"} for name in example} | {"logits": {0: "lines"}},
            opset_version=17,
            dynamo=False,
        )


def save_thresholds(thresholds: BaseModel, folder: Path) -> None:
    (folder / "thresholds.json").write_text(thresholds.model_dump_json(indent=1) + "\n", encoding="utf-8")


def quantize(source: Path, target: Path, calibration: Iterable[Inputs], keep_float: str) -> None:
    """Static int8, but for nodes whose names hold `keep_float`.

    Static scales make a score independent of its batch. Seven-bit weights cannot overflow the 16-bit sums
    of a CPU without VNNI. The last layer's output stays float, so thresholds are not held to 256 steps.
    """
    graph = onnx.load(source).graph
    quantize_static(
        source,
        target,
        _Calibration(calibration),
        quant_format=QuantFormat.QDQ,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        op_types_to_quantize=["Add", "AveragePool", "Conv", "Gemm", "MaxPool", "Mul", "Relu"],
        nodes_to_exclude=[node.name for node in graph.node if keep_float in node.name],
        extra_options={"OpTypesToExcludeOutputQuantization": ["Gemm"]},
    )


def quantize_weights(source: Path, target: Path, operators: Sequence[str], within: str = "") -> None:
    """Dynamic int8, for the nodes whose names hold `within`.

    One scale a tensor, or all eight bits, would wreck BERT.
    """
    quantize_dynamic(
        source,
        target,
        list(operators),
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_exclude=[node.name for node in onnx.load(source).graph.node if within not in node.name],
    )


def store_in_half(path: Path, least: int = 10_000) -> None:
    """Large float weights take two bytes each in the file, and are cast back as it loads."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) >= least:
            name = tensor.name
            tensor.CopyFrom(from_array(to_array(tensor).astype(np.float16), f"{name}_half"))
            model.graph.node.insert(0, make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


class _Calibration(CalibrationDataReader):
    def __init__(self, batches: Iterable[Inputs]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> Inputs | None:
        return next(self._batches, None)
