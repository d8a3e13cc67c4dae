"""AdaBERT's cell: two inputs and three inner nodes, joined by edges that each carry one operation."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

INPUTS, INNER_NODES = 2, 3
# Kernel and dilation.
_CONVOLUTIONS = {
    f"{name}{k}": (k, dilation) for name, dilation in (("conv", 1), ("dilated", 2)) for k in (3, 5, 7)
}
OPERATIONS = (*_CONVOLUTIONS, "max_pool", "average_pool", "identity", "zero")


class Edge(NamedTuple):
    """Nodes 0 and 1 are the outputs of the two cells before; the inner nodes follow."""

    source: int
    target: int
    operation: str


class Architecture(BaseModel):
    cells: int
    edges: list[Edge]

    @classmethod
    def load(cls, path: Path) -> "Architecture":
        return cls.model_validate_json(path.read_bytes())


NO_CELLS = Architecture(cells=0, edges=[])


class Cell(nn.Module):
    """Works on [lines, channels, 1, positions]."""

    def __init__(self, edges: Sequence[Edge], width: int) -> None:
        super().__init__()
        self.edges = [edge for edge in edges if edge.operation != "zero"]
        self.operations = nn.ModuleList(_operation(edge.operation, width) for edge in self.edges)
        self.attention = nn.Parameter(torch.zeros(INNER_NODES))

    def forward(self, older: Tensor, newer: Tensor, gates: Mapping[Edge, Tensor] | None = None) -> Tensor:
        """During the search, `gates` names the sampled edges and carries their gradients."""
        nodes = [older, newer]
        for target in range(INPUTS, INPUTS + INNER_NODES):
            arriving = [
                operation(nodes[edge.source])
                if gates is None
                else operation(nodes[edge.source]) * gates[edge]
                for edge, operation in zip(self.edges, self.operations, strict=True)
                if edge.target == target and (gates is None or edge in gates)
            ]
            nodes.append(sum(arriving[1:], arriving[0]) if arriving else torch.zeros_like(newer))
        output = newer
        for weight, node in zip(self.attention.softmax(0), nodes[INPUTS:], strict=True):
            output = output + weight * node
        return output


def cost(operation: str, width: int) -> tuple[int, int]:
    """Weights, and multiplications a character."""
    if operation in _CONVOLUTIONS:
        weights = width * (_CONVOLUTIONS[operation][0] + width)
        return weights, weights
    return 0, 3 * width if operation.endswith("pool") else 0


def _operation(name: str, width: int) -> nn.Module:
    if name == "identity":
        return nn.Identity()
    if name.endswith("pool"):
        return (nn.MaxPool2d if name == "max_pool" else nn.AvgPool2d)((1, 3), stride=1, padding=(0, 1))
    return nn.Sequential(
        nn.ReLU(),
        _Depthwise(width, *_CONVOLUTIONS[name]),
        nn.Conv2d(width, width, 1, bias=False),
        nn.BatchNorm2d(width, momentum=0.03),
    )


class _Depthwise(nn.Conv2d):
    def __init__(self, width: int, kernel: int, dilation: int) -> None:
        reach = dilation * (kernel // 2)
        super().__init__(width, width, (1, kernel), 1, (0, reach), (1, dilation), groups=width, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or self.dilation[1] == 1:
            return super().forward(input)
        # PyTorch's gradient of a dilated kernel is four times as slow as that of one with zeros in its gaps.
        gapped = functional.pad(self.weight.unsqueeze(-1), (0, 1)).flatten(-2)[..., :-1]
        return functional.conv2d(input, gapped, padding=self.padding, groups=self.groups)
