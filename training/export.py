"""Exports a network to ONNX, and quantizes it so that every CPU and every batch gives the same scores."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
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
    """Every input's first two axes are lines and places."""
    with warnings.catch_warnings():
        # The tracer warns of every Python loop, and the dynamo exporter fails on packed LSTMs.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model.cpu().eval(),
            tuple(map(torch.from_numpy, example.values())),
            path,
            input_names=list(example),
            output_names=["logits"],
            dynamic_axes={name: {0: "lines", 1: "places"} for name in example} | {"logits": {0: "lines"}},
            opset_version=17,
            dynamo=False,
        )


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


class _Calibration(CalibrationDataReader):
    def __init__(self, batches: Iterable[Inputs]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> Inputs | None:
        return next(self._batches, None)
