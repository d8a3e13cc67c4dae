"""What every fine-tuned transformer needs: batches of tokens, and fast layers on a CPU."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional


class TextModel(nn.Module):
    """Is called with the two tensors that `pad` makes of its own tokens."""

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        raise NotImplementedError


def token_batches(tokens: Sequence[Sequence[int]], indices: Iterable[int], budget: int) -> list[list[int]]:
    """Groups lines of like length, up to `budget` tokens and 64 lines."""
    batches: list[list[int]] = []
    for index in sorted(indices, key=lambda index: len(tokens[index])):
        if not batches or len(batches[-1]) >= min(64, budget // len(tokens[index])):
            batches.append([])
        batches[-1].append(index)
    return batches


def pad(tokens: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """The tokens and their mask."""
    padded = nn.utils.rnn.pad_sequence([torch.tensor(line) for line in tokens], batch_first=True)
    return padded, (torch.arange(padded.shape[1]) < torch.tensor(list(map(len, tokens)))[:, None]).long()


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    return (states * (mask / mask.sum(1, keepdim=True)).unsqueeze(-1)).sum(1)


@contextmanager
def convolved_linears(encoder: nn.Module) -> Iterator[None]:
    """Meanwhile the same sums go through oneDNN, which on AMD processors is half again as fast as MKL."""
    linears = [module for module in encoder.modules() if type(module) is nn.Linear]
    for linear in linears:
        linear.__class__ = _ConvolvedLinear
    yield
    for linear in linears:
        linear.__class__ = nn.Linear


class _ConvolvedLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        image = input.reshape(1, 1, -1, self.in_features).permute(0, 3, 1, 2)
        output = functional.conv2d(image, self.weight[:, :, None, None], self.bias)
        return output.permute(0, 2, 3, 1).reshape(*input.shape[:-1], self.out_features)
