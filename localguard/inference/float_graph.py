"""Turns a shipped int8 graph into a float one with the same weights, for CUDA.

CUDA lacks the int8 operators, and would pass every one of them back to the CPU.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

Node = onnx.NodeProto


def float_graph(path: Path) -> bytes:
    model = onnx.load_model_from_string(path.read_bytes())
    graph = _Graph(model.graph)
    needed = keep_needed(model.graph, [new for node in model.graph.node for new in graph.in_floats(node)])
    del model.graph.initializer[:]
    model.graph.initializer.extend(
        from_array(value, name) for name, value in graph.constants.items() if name in needed
    )
    return model.SerializeToString()


def keep_needed(graph: onnx.GraphProto, nodes: list[Node]) -> set[str]:
    """Makes those of `nodes` that lead to an output the graph's, and gives the tensors that they use."""
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    del graph.node[:], graph.value_info[:]
    graph.node.extend(reversed(kept))
    for tensor in [tensor for tensor in graph.initializer if tensor.name not in needed]:
        graph.initializer.remove(tensor)
    return needed


class _Graph:
    """A quantized tensor becomes its steps from zero, as floats that are not rounded."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.constants = {tensor.name: to_array(tensor) for tensor in graph.initializer}
        # An embedding table stays in bytes, and only the rows that are looked up become floats.
        self._table_rows: set[str] = set()

    def in_floats(self, node: Node) -> list[Node]:
        inputs, outputs = list(node.input), list(node.output)
        match node.op_type:
            case "Gather" | "Reshape" if inputs[0] in self.constants or inputs[0] in self._table_rows:
                self._table_rows.update(outputs)
            case "QuantizeLinear":
                return self._quantize(node)
            case "DequantizeLinear" if inputs[0] in self.constants:
                axis = next((attribute.i for attribute in node.attribute if attribute.name == "axis"), 1)
                self.constants[outputs[0]] = self._real(inputs, axis)
                return []
            case "DequantizeLinear":
                return self._dequantize(node)
            case "DynamicQuantizeLinear":
                self.constants[outputs[1]] = np.array(1, dtype=np.float32)
                return [make_node("Identity", inputs[:1], outputs[:1])]
            case "MatMulInteger":
                # The scales follow in nodes of their own.
                weights = self.constants[inputs[1]].astype(np.float32) - self.constants[inputs[3]]
                return [
                    make_node("MatMul", [inputs[0], self._add(f"{outputs[0]}/weights", weights)], outputs)
                ]
            case "MatMulIntegerToFloat":
                # The tokens' scales follow in a node of their own.
                weights = self._real([inputs[1], inputs[3], inputs[5]], axis=1)
                return [
                    make_node("MatMul", [inputs[0], self._add(f"{outputs[0]}/weights", weights)], outputs)
                ]
            case "DynamicQuantizeLSTM":
                return [self._lstm(node)]
        return [node]

    def _add(self, name: str, value: np.ndarray) -> str:
        self.constants[name] = value.astype(np.float32)
        return name

    def _real(self, names: list[str], axis: int) -> np.ndarray:
        steps, scale, zero = (self.constants[name].astype(np.float32) for name in names)
        shape = [-1 if each == axis and scale.size > 1 else 1 for each in range(steps.ndim)]
        return (steps - zero.reshape(shape)) * scale.reshape(shape)

    def _quantize(self, node: Node) -> list[Node]:
        """The range stays: it is all that is left of a ReLU that the quantizer folded into it."""
        source, scale, zero = node.input
        (result,) = node.output
        limits = np.iinfo(self.constants[zero].dtype)
        bounds = [
            self._add(f"{result}/{end}", np.array(end - self.constants[zero].item()))
            for end in (limits.min, limits.max)
        ]
        return [
            make_node("Div", [source, scale], [f"{result}/steps"]),
            make_node("Clip", [f"{result}/steps", *bounds], [result]),
        ]

    def _dequantize(self, node: Node) -> list[Node]:
        source, scale, zero = node.input
        if source not in self._table_rows:
            return [make_node("Mul", [source, scale], node.output)]
        return [
            make_node("Cast", [source], [f"{source}/cast"], to=onnx.TensorProto.FLOAT),
            make_node(
                "Sub",
                [f"{source}/cast", self._add(f"{zero}/real", self.constants[zero])],
                [f"{source}/steps"],
            ),
            make_node("Mul", [f"{source}/steps", scale], node.output),
        ]

    def _lstm(self, node: Node) -> Node:
        inputs = list(node.input[:8])
        for position, (scale, zero) in ((1, node.input[8:10]), (2, node.input[10:12])):
            steps = self.constants[inputs[position]].astype(np.float32) - self.constants[zero][:, None]
            weights = (steps * self.constants[scale][:, None]).transpose(0, 2, 1)
            inputs[position] = self._add(f"{inputs[position]}/real", weights)
        lstm = make_node("LSTM", inputs, node.output)
        lstm.attribute.extend(node.attribute)
        return lstm
