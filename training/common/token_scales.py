"""Gives a dynamic int8 graph one scale for each token, where it had one for the whole batch.

Lines can then share a batch, which doubles the speed, without moving each other's scores. Fixed scales would
be quicker still, but even after SmoothQuant they move a logit four times as far.
"""

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array

from localguard.inference.float_graph import keep_needed

Node = onnx.NodeProto

_CONSTANTS = {
    "one": np.float32(1),
    "top": np.float32(127),
    "tiny": np.float32(1e-8),
    "middle": np.uint8(128),
    "gelu_depth": np.float32(0.17),
}
_CONTRIB = "com.microsoft"


def scale_each_token(model: onnx.ModelProto) -> None:
    graph = model.graph
    graph.initializer.extend(from_array(np.array(value), name) for name, value in _CONSTANTS.items())
    readers = {name: node for node in graph.node for name in node.input}
    writers = {name: node for node in graph.node for name in node.output}
    replaced: dict[str, list[Node]] = {}
    for node in graph.node:
        if node.op_type == "DynamicQuantizeLinear":
            replaced[node.output[0]] = _quantize_tokens(node, _ends_gelu(writers.get(node.input[0]), writers))
        elif node.op_type == "MatMulInteger":
            # The product is cast, and then multiplied by the product of the two scales.
            scaling = readers[readers[node.output[0]].output[0]]
            replaced[scaling.output[0]] = _product(node, writers[scaling.input[1]], scaling.output[0])
    keep_needed(graph, [new for node in graph.node for new in replaced.get(node.output[0], [node])])
    model.opset_import.add(domain=_CONTRIB, version=1)


def _quantize_tokens(node: Node, after_gelu: bool) -> list[Node]:
    (source,), (quantized, scale, _) = node.input, node.output
    size, peak, bound, factor, steps = (f"{scale}/{step}" for step in range(5))
    # GELU hardly goes below zero, so the widest tensors need no pass for their sizes.
    return [
        make_node("Abs", [source], [size]),
        make_node("ReduceMax", [source if after_gelu else size], [peak], axes=[-1]),
        make_node("Max", [peak, "gelu_depth" if after_gelu else "tiny"], [bound]),
        make_node("Div", [bound, "top"], [scale]),
        make_node("Div", ["top", bound], [factor]),
        make_node("Mul", [source, factor], [steps]),
        make_node("QuantizeLinear", [steps, "one", "middle"], [quantized]),
    ]


def _ends_gelu(node: Node | None, writers: dict[str, Node]) -> bool:
    """PyTorch writes it as Erf, Add, Mul, Mul."""
    for side in (0, 1, 0):
        node = writers.get(node.input[side]) if node and node.op_type in ("Mul", "Add") else None
    return node is not None and node.op_type == "Erf"


def _product(node: Node, scales: Node, result: str) -> list[Node]:
    (source, weights, _, zero), (token_scales, weight_scales) = node.input, scales.input
    inputs, unscaled = [source, weights, "one", weight_scales, "middle", zero], f"{result}/unscaled"
    return [
        make_node("MatMulIntegerToFloat", inputs, [unscaled], node.name, domain=_CONTRIB),
        make_node("Mul", [unscaled, token_scales], [result]),
    ]
