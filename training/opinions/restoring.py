"""Reads an exported int8 student back into PyTorch, so that it can learn more without its teacher."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn

from localguard.inference.tokenizer import Tokenizer
from training.opinions.network import Parser
from training.opinions.recipe import Recipe

# ONNX orders an LSTM's gates input, output, forget, cell; PyTorch input, forget, cell, output.
_GATES = [0, 2, 3, 1]


def restore_student(folder: Path, recipe: Recipe) -> Parser:
    """The head for the pieces' roles is not exported, and starts afresh."""
    parser, weights = (
        Parser(recipe.student, recipe.student_layers),
        _weights(onnx.load(folder / "model.onnx").graph),
    )
    parser.tokenizer, parser.is_trimmed = Tokenizer(folder), True
    parser.encoder.set_input_embeddings(
        nn.Embedding(*weights["encoder.embeddings.word_embeddings.weight"].shape)
    )
    state = {name: value for name, value in parser.state_dict().items() if name.startswith("role.")}
    state |= {name: torch.tensor(weights[name]) for name in parser.state_dict().keys() - state.keys()}
    parser.load_state_dict(state)
    return parser


def _weights(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """By their names in PyTorch. The export drops those of matrices, but their nodes keep the module's."""
    weights = {tensor.name.removesuffix("_half"): to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in weights if name.endswith("_quantized")]:
        steps = weights[f"{name}_quantized"].astype(np.float32) - weights[f"{name}_zero_point"]
        weights[name] = weights[f"{name}_quantized"] = steps * weights[f"{name}_scale"]
    for node in graph.node:
        if node.op_type in ("MatMul", "MatMulInteger") and node.input[1] in weights:
            path = node.name.split("/")[1:-1]
            # A sequence's member repeats its parent's name: /origin/origin.0/MatMul.
            module = path[-1] if path[-1].startswith(f"{path[0]}.") else ".".join(path)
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
