"""Reads an exported int8 file's weights back, so that a student can learn more without its teacher."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import to_array
from torch import nn

# ONNX orders an LSTM's gates input, output, forget, cell; PyTorch input, forget, cell, output.
_GATES = [0, 2, 3, 1]
_UNDONE_SHARE = 0.4


@contextmanager
def partly_undone(model: nn.Module) -> Iterator[None]:
    """After further training the weights go part of the way back, and recover what they forgot (WiSE-FT)."""
    before = [weight.detach().clone() for weight in model.parameters()]
    yield
    for weight, old in zip(model.parameters(), before, strict=True):
        weight.data.lerp_(old.to(weight.device), _UNDONE_SHARE)


def read_weights(path: Path) -> dict[str, np.ndarray]:
    """By their names in PyTorch. The export drops those of matrices, but their nodes keep the module's."""
    graph = onnx.load(path).graph
    weights = {tensor.name.removesuffix("_half"): to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in weights if name.endswith("_quantized")]:
        steps = weights[f"{name}_quantized"].astype(np.float32) - weights[f"{name}_zero_point"]
        weights[name] = weights[f"{name}_quantized"] = steps * weights[f"{name}_scale"]
    for node in graph.node:
        if node.op_type.startswith("MatMul") and node.input[1] in weights:
            names = node.name.split("/")[1:-1]
            # A sequence's member repeats its parent's name: /origin/origin.0/MatMul.
            module = names[-1] if names[-1].startswith(f"{names[0]}.") else ".".join(names)
            weights[f"{module}.weight"] = weights[node.input[1]].T
        elif node.op_type == "LSTM":
            inputs, states, biases = (weights[name] for name in node.input[1:4])
            parts = zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"),
                (inputs, states, *np.split(biases, 2, 1)),
                strict=True,
            )
            for name, both in parts:
                for suffix, values in zip(("", "_reverse"), both, strict=True):
                    gates = np.split(values, len(_GATES))
                    weights[f"lstm.{name}_l0{suffix}"] = np.concatenate([gates[index] for index in _GATES])
    return weights
