"""Teacher and student have one shape: an encoder, a BiLSTM, and bilinear attention between the pieces."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from localguard.core.opinion import POLARITIES
from localguard.detectors.opinion.graph import LABELS, POSITIVE, Graph
from localguard.detectors.opinion.passages import NAME, Passage, Spelling, passages, spell
from training.common.encoders import load_encoder, mean_state, pad, token_batches
from training.common.loop import device_of
from training.common.trimming import trim_encoder
from training.opinions.sentences import Parts, Tuple

# Holder, target, expression, or none of them.
ROLES = 4
_WIDTH = 128
_FARTHEST = 24
# Lets the few weights for distance move further than their learning rate would.
_DISTANCE_GAIN = 10
_BATCH_TOKENS = 1500


class Parser(nn.Module):
    def __init__(self, pretrained: str, layers: int) -> None:
        super().__init__()
        self.tokenizer, self.encoder = load_encoder(pretrained, layers)
        self.is_trimmed = False
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(self.encoder.config.hidden_size, _WIDTH, batch_first=True, bidirectional=True)
        self.origin, self.end = (nn.Sequential(nn.Linear(2 * _WIDTH, _WIDTH), nn.GELU()) for _ in range(2))
        self.bilinear = nn.Linear(_WIDTH, len(LABELS) * _WIDTH)
        # What the end of an arc says by itself: for the root's arcs, and for the others.
        self.linear = nn.Linear(2 * _WIDTH, 2 * len(LABELS))
        # Arcs start out rare, and the rarer the longer.
        prior = -1 - torch.arange(-_FARTHEST, _FARTHEST + 1).abs()[:, None] / 8
        self.distance = nn.Parameter(prior * (torch.tensor(LABELS) < POSITIVE) / _DISTANCE_GAIN)
        self.role = nn.Linear(2 * _WIDTH, ROLES)
        self.tone = nn.Sequential(
            nn.Linear(2 * _WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, len(POLARITIES))
        )

    def outputs(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The arcs as [line, from, to, label], and the auxiliary tasks: pieces' roles and lines' tones."""
        encoded = self.encoder(tokens, attention_mask=mask).last_hidden_state
        states = self.dropout(self.lstm(self.dropout(encoded) * mask.unsqueeze(-1))[0])
        lines, length = tokens.shape
        origins = self.bilinear(self.origin(states)).reshape(lines, -1, _WIDTH)
        paired = origins @ self.end(states).transpose(1, 2)
        arcs = paired.reshape(lines, length, len(LABELS), length).transpose(2, 3)

        positions = torch.arange(length, device=tokens.device)
        apart = (positions - positions[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        from_root, from_others = self.linear(states).unsqueeze(1).split(len(LABELS), -1)
        is_root = (positions == 0)[:, None, None]
        arcs = arcs + torch.where(is_root, from_root, from_others + _DISTANCE_GAIN * self.distance[apart])
        return arcs, self.role(states), self.tone(mean_state(states, mask))

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """The arcs, with the tone in the root's arc to itself."""
        arcs, _, tones = self.outputs(tokens, mask)
        positions = torch.arange(tokens.shape[1], device=tokens.device)
        is_loop = (positions + positions[:, None] == 0)[:, :, None]
        return torch.where(is_loop, functional.pad(tones, (POSITIVE, 0))[:, None, None], arcs)

    def trim_vocabulary(self, corpora: Sequence[Sequence[str]], size: int) -> None:
        folded = [[spell(text).text for text in texts] for texts in corpora]
        self.tokenizer = trim_encoder(self.encoder, self.tokenizer, folded, size, extra=[NAME])
        self.is_trimmed = True

    def passages(self, text: str, names: Parts = ()) -> Iterator[Passage]:
        """A whole vocabulary reads case and accents, so its text is not folded."""
        as_typed = Spelling(text, [(position, position + 1) for position in range(len(text))])
        return passages(self.tokenizer, spell(text, names) if self.is_trimmed else as_typed)

    @torch.inference_mode()
    def parse(self, texts: Sequence[str]) -> list[tuple[Tuple, ...]]:
        cut = [(number, passage) for number, text in enumerate(texts) for passage in self.passages(text)]
        tokens = [passage.tokens for _, passage in cut]
        parsed: list[tuple[Tuple, ...]] = [()] * len(texts)
        for batch in tqdm(token_batches(tokens, range(len(cut)), _BATCH_TOKENS), "parsing", mininterval=2):
            logits = self(*(part.to(device_of(self)) for part in pad([tokens[index] for index in batch])))
            for index, arcs in zip(batch, logits.cpu().numpy(), strict=True):
                number, passage = cut[index]
                parsed[number] += tuple(map(Tuple.of, Graph(texts[number], passage.spans, arcs).opinions()))
        return parsed
