"""Rewires the small model's int8 graph into operators that do the same sums faster."""

from pathlib import Path

import numpy as np
import onnx
from onnx.helper import get_node_attr_value, make_node
from onnx.numpy_helper import from_array, to_array

from localguard.inference.float_graph import keep_needed

Node = onnx.NodeProto


def streamline(path: Path, channels: int) -> None:
    model = onnx.load(path)
    graph = model.graph
    replaced = _embeddings_in_bytes(graph) | _same_bytes(graph)
    for node in graph.node:
        if node.op_type == "AveragePool":
            replaced[node.output[0]] = _pool_by_convolution(node, channels, graph)
    keep_needed(graph, [new for node in graph.node for new in replaced.get(node.output[0], [node])])
    onnx.save(model, path)


def _same_bytes(graph: onnx.GraphProto) -> dict[str, list[Node]]:
    """A cell's weighting of a node only changes the scale, and a maximum can be taken of the bytes."""
    reader = {name: node for node in graph.node for name in node.input}
    writer = {name: node for node in graph.node for name in node.output}
    replaced = {}
    for node in graph.node:
        if node.op_type in ("Mul", "MaxPool") and node.name.startswith("/cells"):
            source, quantize = writer[node.input[-1]], reader[node.output[0]]
            new = make_node(
                "Identity" if node.op_type == "Mul" else "MaxPool", source.input[:1], quantize.output
            )
            new.attribute.extend(node.attribute)
            replaced[quantize.output[0]] = [new]
            if node.op_type == "MaxPool":
                reader[quantize.output[0]].input[1:] = source.input[1:]
    return replaced


def _pool_by_convolution(pool: Node, channels: int, graph: onnx.GraphProto) -> list[Node]:
    """An int8 average takes a sixth of the whole model's time, and a depthwise kernel of ones hardly any."""
    kernel, pads = get_node_attr_value(pool, "kernel_shape"), get_node_attr_value(pool, "pads")
    weights = f"{pool.name}/weights"
    parts = {
        f"{pool.name}/ones": np.ones((channels, 1, *kernel), dtype=np.int8),
        f"{pool.name}/share": np.array(1 / np.prod(kernel), dtype=np.float32),
        f"{pool.name}/zero": np.array(0, dtype=np.int8),
    }
    graph.initializer.extend(from_array(value, name) for name, value in parts.items())
    return [
        make_node("DequantizeLinear", list(parts), [weights]),
        make_node("Conv", [pool.input[0], weights], pool.output, group=channels, pads=pads),
    ]


def _embeddings_in_bytes(graph: onnx.GraphProto) -> dict[str, list[Node]]:
    """The two tables' rows are added as bytes, where they went through floats and back."""
    reader = {name: node for node in graph.node for name in node.input}
    tensors = {tensor.name: tensor for tensor in graph.initializer}

    def next_of_type(tensor: str, operator: str) -> Node:
        node = reader[tensor]
        return node if node.op_type == operator else next_of_type(node.output[0], operator)

    constants: dict[str, np.ndarray] = {
        "middle": np.array(128, dtype=np.uint8),
        "by_position": np.array([0, 0, -1], dtype=np.int64),
    }
    graph.initializer.extend(from_array(value, name) for name, value in constants.items())
    nodes = []
    for name in ("characters", "ngrams"):
        gather, scale = reader[name], next_of_type(name, "Mul").input[1]
        table = tensors[gather.input[0]]
        table.CopyFrom(from_array((to_array(table).astype(np.int16) + 128).astype(np.uint8), table.name))
        nodes += [
            make_node("Reshape", [gather.output[0], "by_position"], [f"{name}/bytes"]),
            make_node("DequantizeLinear", [f"{name}/bytes", scale, "middle"], [f"{name}/rows"]),
        ]
    unsqueeze, quantize = (
        next_of_type("characters", "Unsqueeze"),
        next_of_type("characters", "QuantizeLinear"),
    )
    order = get_node_attr_value(next_of_type("characters", "Transpose"), "perm")
    nodes += [
        make_node("Add", ["characters/rows", "ngrams/rows"], ["embedded"]),
        make_node("QuantizeLinear", ["embedded", *quantize.input[1:]], ["embedded/bytes"]),
        make_node("Unsqueeze", ["embedded/bytes", unsqueeze.input[1]], ["embedded/flat"]),
        make_node("Transpose", ["embedded/flat"], quantize.output, perm=order),
    ]
    return {quantize.output[0]: nodes}
