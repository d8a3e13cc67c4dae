"""AdaBERT's differentiable search for the number of cells and for each edge's operation."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.common.loop import device_of, fit
from training.spam.cells import INNER_NODES, INPUTS, OPERATIONS, Architecture, Edge, cost
from training.spam.distil import answer_loss, probe_loss, student_optimiser
from training.spam.network import WIDTH, Student
from training.spam.samples import Samples

MOST_CELLS = 8
_LINKS = [(source, target) for target in range(INPUTS, INPUTS + INNER_NODES) for source in range(target)]
_EDGES_A_NODE = 2
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 1.0, 0.2
# Until the weights have learned something, every operation looks equally useless and only its cost shows.
_WEIGHTS_ALONE_UNTIL = 0.25
# Architectures differ in loss by about a hundredth, so AdaBERT's weight of 4 would leave nothing standing.
_EFFICIENCY_WEIGHT = 0.2


class Supernet(nn.Module):
    """Holds every candidate. A step runs one sampled architecture, by straight-through Gumbel-softmax."""

    costs: Tensor

    def __init__(self, embeddings: nn.Module) -> None:
        super().__init__()
        edges = [Edge(*link, operation) for link in _LINKS for operation in OPERATIONS]
        self.student = Student(embeddings, Architecture(cells=MOST_CELLS, edges=edges))
        self.depth_odds = nn.Parameter(torch.zeros(MOST_CELLS))
        self.operation_odds = nn.Parameter(torch.zeros(len(_LINKS), len(OPERATIONS)))
        costs = torch.tensor([cost(operation, WIDTH) for operation in OPERATIONS], dtype=torch.float)
        self.register_buffer("costs", (costs / costs.max(0).values).mean(1))

    def sample(self, temperature: float) -> tuple[Tensor, Tensor]:
        """One-hot choices whose gradients are those of the soft ones."""
        return (
            functional.gumbel_softmax(self.depth_odds, temperature, hard=True),
            functional.gumbel_softmax(self.operation_odds, temperature, hard=True),
        )

    def efficiency_loss(self, depth: Tensor, operations: Tensor) -> Tensor:
        """Size and multiplications, as a share of the largest architecture's."""
        cells = depth @ torch.arange(1.0, MOST_CELLS + 1, device=depth.device)
        return cells / MOST_CELLS * (operations @ self.costs).mean()

    def derive(self) -> Architecture:
        """The likeliest depth, and for each node its two likeliest edges."""
        probabilities = self.operation_odds.detach().softmax(1)[:, : OPERATIONS.index("zero")]
        strengths, choices = probabilities.max(1)
        edges = []
        for target in range(INPUTS, INPUTS + INNER_NODES):
            arriving = [index for index, link in enumerate(_LINKS) if link[1] == target]
            strongest = sorted(arriving, key=lambda index: -float(strengths[index]))[:_EDGES_A_NODE]
            edges += [Edge(*_LINKS[index], OPERATIONS[choices[index]]) for index in sorted(strongest)]
        return Architecture(cells=int(self.depth_odds.argmax()) + 1, edges=edges)


def search(embeddings: nn.Module, samples: Samples, share: float, checkpoint: Path) -> Architecture:
    """Searches on `share` of one epoch's samples."""
    net = Supernet(embeddings)
    student = net.student

    def loss_of(shown: list[tuple[int, str]], progress: float) -> Tensor:
        batch = samples.tensors(shown, device_of(net))
        depth, operations = net.sample(
            _FIRST_TEMPERATURE + (_LAST_TEMPERATURE - _FIRST_TEMPERATURE) * progress
        )
        if progress < _WEIGHTS_ALONE_UNTIL:
            depth, operations = depth.detach(), operations.detach()
        gates = {
            Edge(*link, OPERATIONS[int(choice.argmax())]): choice.max()
            for link, choice in zip(_LINKS, operations, strict=True)
        }
        cells = int(depth.argmax()) + 1
        states = student.states(batch.characters, batch.ngrams, gates, cells=min(cells + 1, MOST_CELLS))
        answer = answer_loss(student.head(states[cells]), batch)
        # The depth's gradient needs the loss at other depths. The two neighbours are measured; beyond
        # them the nearer one stands in, which spares running all eight cells at every step.
        with torch.no_grad():
            near = {
                n: answer_loss(student.head(states[n]), batch)
                for n in (cells - 1, cells + 1)
                if 0 < n < len(states)
            }
            near[cells] = answer
            answers = torch.stack([near[min(max(n + 1, min(near)), max(near))] for n in range(MOST_CELLS)])
        return (
            answer
            + (depth - depth.detach()) @ answers
            + probe_loss(student.probe_logits(states[: cells + 1]), batch)
            + _EFFICIENCY_WEIGHT * net.efficiency_loss(depth, operations)
        )

    odds = {"params": [net.depth_odds, net.operation_odds], "lr": 1e-2, "weight_decay": 0.0}
    optimiser = student_optimiser(student, odds)
    fit(net, optimiser, lambda rng: samples.epoch(rng, share), loss_of, epochs=1, checkpoint=checkpoint)
    return net.derive()
