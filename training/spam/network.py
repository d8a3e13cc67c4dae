"""The student: embeddings, AdaBERT cells, and a TextCNN head."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from localguard.core.categories import LEARNED
from localguard.detectors.spam.features import NGRAM_KINDS, Vocabulary
from training.common.export import Int8Table
from training.spam.cells import Architecture, Cell, Edge

WIDTH = 128
_KERNELS = (2, 3, 4)
_FILTERS = 64
_HIDDEN = 128
_NGRAM_DROPOUT = 0.4
_SPELLING_DROPOUT = 0.08


class Embeddings(nn.Module):
    """A character's own vector, plus those of its sound, its components and the n-grams around it."""

    sound_of: Tensor
    shapes_of: Tensor

    def __init__(self, vocabulary: Vocabulary, shapes: Tensor, start: Tensor) -> None:
        super().__init__()
        self.register_buffer("sound_of", torch.tensor(vocabulary.sounds.tolist()))
        self.register_buffer("shapes_of", shapes)
        self.characters = nn.Parameter(start.clone())
        self.sounds = nn.Parameter(0.4 * torch.randn(int(self.sound_of.max()) + 1, WIDTH))
        self.shapes = nn.Parameter(0.1 * torch.randn(int(shapes.max()) + 1, WIDTH))
        self.ngrams = nn.Parameter(torch.zeros(vocabulary.ngram_buckets, WIDTH // NGRAM_KINDS))

    def forward(self, characters: Tensor, ngrams: Tensor) -> Tensor:
        spelling, sound = self._parts(characters)
        context = functional.embedding(ngrams, self.ngrams)
        if self.training:
            # Sometimes only the sound is left, as in a disguise.
            spelling = spelling * (torch.rand_like(spelling[..., :1]) > _SPELLING_DROPOUT)
            context = context * functional.dropout(torch.ones_like(context[..., :1]), _NGRAM_DROPOUT)
        return spelling + sound + context.flatten(2)

    def folded(self) -> nn.Module:
        """For export: all that follows from the character alone becomes one table."""
        spelling, sound = self._parts(torch.arange(len(self.characters), device=self.characters.device))
        return _FoldedEmbeddings(spelling + sound, self.ngrams)

    def _parts(self, characters: Tensor) -> tuple[Tensor, Tensor]:
        shapes = functional.embedding(self.shapes_of[characters], self.shapes, padding_idx=0).sum(-2)
        spelling = functional.embedding(characters, self.characters) + shapes
        return spelling, functional.embedding(self.sound_of[characters], self.sounds)


class _FoldedEmbeddings(nn.Module):
    def __init__(self, characters: Tensor, ngrams: Tensor) -> None:
        super().__init__()
        self.characters, self.ngrams = Int8Table(characters), Int8Table(ngrams)

    def forward(self, characters: Tensor, ngrams: Tensor) -> Tensor:
        return self.characters(characters) + self.ngrams(ngrams).flatten(2)


class PlainEmbeddings(nn.Module):
    """Characters alone, from scratch, for the baselines."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.characters = nn.Parameter(0.5 * torch.randn(len(vocabulary.rows), WIDTH))

    def forward(self, characters: Tensor, _ngrams: Tensor) -> Tensor:
        return functional.embedding(characters, self.characters)

    def folded(self) -> nn.Module:
        return _FoldedEmbeddings(self.characters, torch.zeros(1, WIDTH // NGRAM_KINDS))


class Student(nn.Module):
    def __init__(self, embeddings: nn.Module, architecture: Architecture) -> None:
        super().__init__()
        self.embeddings = embeddings
        self.cells = nn.ModuleList(Cell(architecture.edges, WIDTH) for _ in range(architecture.cells))
        self.probes = nn.ModuleList(nn.Linear(WIDTH, len(LEARNED)) for _ in self.cells)
        self.filters = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(WIDTH, _FILTERS, (1, kernel), padding=(0, kernel // 2), bias=False),
                nn.BatchNorm2d(_FILTERS, momentum=0.03),
                nn.ReLU(),
            )
            for kernel in _KERNELS
        )
        output = nn.Linear(_HIDDEN, len(LEARNED))
        self.classifier = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(_FILTERS * len(_KERNELS), _HIDDEN), nn.ReLU(), output
        )
        for layer in (output, *self.probes):
            nn.init.constant_(layer.get_parameter("bias"), -3.5)

    def forward(self, characters: Tensor, ngrams: Tensor) -> Tensor:
        return self.head(self.states(characters, ngrams)[-1])

    def states(
        self,
        characters: Tensor,
        ngrams: Tensor,
        gates: Mapping[Edge, Tensor] | None = None,
        cells: int | None = None,
    ) -> list[Tensor]:
        """The embeddings, then each cell's output: [lines, channels, 1, positions]."""
        states = [self.embeddings(characters, ngrams).unsqueeze(1).permute(0, 3, 1, 2)]
        for cell in list(self.cells)[:cells]:
            states.append(cell(states[max(0, len(states) - 2)], states[-1], gates))
        return states

    def head(self, state: Tensor) -> Tensor:
        return self.classifier(torch.cat([_max_pool(filters(state)) for filters in self.filters], dim=1))

    def probe_logits(self, states: list[Tensor]) -> list[Tensor]:
        return [probe(_max_pool(state)) for probe, state in zip(self.probes, states[1:], strict=False)]


def _max_pool(state: Tensor) -> Tensor:
    return state.permute(0, 2, 3, 1).flatten(1, 2).max(1).values
