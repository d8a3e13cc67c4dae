"""What every fine-tuned transformer needs: loading, batches of tokens, and fast layers on a CPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from training.common.loop import device_of
from training.data.rows import Floats

_PREDICTED_TOKENS = 1024


class TextModel(nn.Module):
    """Is called with the two tensors that `pad` makes of its own tokens."""

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        raise NotImplementedError

    @torch.inference_mode()
    def predict(self, texts: Sequence[str]) -> Floats:
        """A row of outputs for each text."""
        device = device_of(self)
        return in_batches(
            lambda tokens, mask: self(tokens.to(device), mask.to(device)).cpu().numpy(), self.tokenise(texts)
        )


def load_encoder(pretrained: str, layers: int, **config: float) -> tuple[Tokenizer, Any]:
    """Its tokenizer and its lowest layers. Also seeds the layers that the caller then adds."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(pretrained).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    encoder = AutoModel.from_pretrained(
        pretrained,
        num_hidden_layers=layers,
        add_pooling_layer=False,
        # It exports to the leaner graph.
        attn_implementation="eager",
        attention_probs_dropout_prob=0.0,
        **config,
    )
    return tokenizer, encoder


def freeze(encoder: Any, layers: int) -> None:
    """Keeps the embeddings and the lowest `layers` as they are, which saves two thirds of their cost."""
    for frozen in (encoder.embeddings, encoder.encoder.layer[:layers]):
        frozen.requires_grad_(False)


def token_batches(tokens: Sequence[Sequence[int]], indices: Iterable[int], budget: int) -> list[list[int]]:
    """Groups lines of like length, up to `budget` tokens and 64 lines."""
    batches: list[list[int]] = []
    for index in sorted(indices, key=lambda index: len(tokens[index])):
        if not batches or len(batches[-1]) >= min(64, budget // len(tokens[index])):
            batches.append([])
        batches[-1].append(index)
    return batches


def in_batches(run: Callable[[Tensor, Tensor], Floats], tokens: Sequence[Sequence[int]]) -> Floats:
    """What `run` gives for each line, in the lines' order."""
    rows: dict[int, Floats] = {}
    for batch in token_batches(tokens, range(len(tokens)), _PREDICTED_TOKENS):
        rows.update(zip(batch, run(*pad([tokens[index] for index in batch])), strict=True))
    return np.array([rows[index] for index in range(len(tokens))])


def pad(tokens: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """The tokens and their mask."""
    padded = nn.utils.rnn.pad_sequence([torch.tensor(line) for line in tokens], batch_first=True)
    return padded, (torch.arange(padded.shape[1]) < torch.tensor(list(map(len, tokens)))[:, None]).long()


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    return (states * (mask / mask.sum(1, keepdim=True)).unsqueeze(-1)).sum(1)


@contextmanager
def fast_linears(encoder: nn.Module) -> Iterator[None]:
    """Meanwhile the same sums are done in the way that this CPU is quickest at."""
    linears = [module for module in encoder.modules() if type(module) is nn.Linear]
    for linear in linears:
        linear.__class__ = _HalfLinear if torch.cpu._is_avx512_bf16_supported() else _ConvolvedLinear
    yield
    for linear in linears:
        linear.__class__ = nn.Linear


class _HalfLinear(nn.Linear):
    """bf16 is three times as fast where the CPU has it, and far slower elsewhere."""

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input.bfloat16(), self.weight.bfloat16(), self.bias.bfloat16()).float()


class _ConvolvedLinear(nn.Linear):
    """Goes through oneDNN, which on AMD processors is half again as fast as MKL."""

    def forward(self, input: Tensor) -> Tensor:
        image = input.reshape(1, 1, -1, self.in_features).permute(0, 3, 1, 2)
        output = functional.conv2d(image, self.weight[:, :, None, None], self.bias)
        return output.permute(0, 2, 3, 1).reshape(*input.shape[:-1], self.out_features)
