"""The BiLSTM, and the CRF on top of it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from localguard.detectors.acrostic.phrasing import FEATURES
from localguard.detectors.acrostic.shapes import FORMS
from localguard.detectors.acrostic.tags import FORBIDDEN, STATES, TAG_OF_STATE, TAGS, allowed_steps

_EMBEDDING, _PHRASING, _HIDDEN = 16, 12, 80
_TYPICAL_COUNT = 0.8


class BiLstmCrf(nn.Module):
    allowed: Tensor

    def __init__(self, characters: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(characters, _EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.dropout = nn.Dropout(0.3)
        # One judge of phrasing serves all five forms.
        self.phrasing = nn.Sequential(nn.Linear(1 + FEATURES, 64), nn.ReLU(), nn.Linear(64, _PHRASING))
        self.lstm = nn.LSTM(
            _EMBEDDING + len(FORMS) * (_PHRASING + 1), _HIDDEN, batch_first=True, bidirectional=True
        )
        self.emit = nn.Sequential(nn.Linear(2 * _HIDDEN, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, TAGS))
        self.steps = nn.Parameter(torch.zeros(STATES, STATES))
        self.register_buffer("allowed", torch.from_numpy(allowed_steps()))

    def forward(self, characters: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Emissions [poems, positions, tags] for poems of one length, and the transitions."""
        is_read = features[..., :1]
        judged = torch.cat([is_read, is_read * self.phrasing(features - _TYPICAL_COUNT)], -1).flatten(2)
        states, _ = self.lstm(torch.cat([self.dropout(self.embedding(characters)), judged], -1))
        emissions = self.emit(states)
        # A position that no form reads is O.
        barred = FORBIDDEN * (1 - is_read.amax(2))
        emissions = torch.cat([emissions[..., :1], emissions[..., 1:] + barred], -1)
        return emissions, torch.where(self.allowed, self.steps, FORBIDDEN)


def crf_loss(emissions: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """The negative log-likelihood of each poem's tags."""
    by_state = emissions[..., TAG_OF_STATE]
    path = 2 * tags.cummax(1).values - (tags > 0).long()
    gold = by_state.gather(2, path[..., None]).sum((1, 2)) + transitions[
        functional.pad(path, (1, -1)), path
    ].sum(1)

    weights, total = transitions.exp(), transitions[0] + by_state[:, 0]
    for emission in by_state.unbind(1)[1:]:
        peak = total.amax(1, keepdim=True).detach()
        total = ((total - peak).exp() @ weights + 1e-30).log() + peak + emission
    return total.logsumexp(1) - gold


def tagwise_loss(emissions: Tensor, _transitions: Tensor, tags: Tensor) -> Tensor:
    """For the BiLSTM alone."""
    return functional.cross_entropy(emissions.transpose(1, 2), tags, reduction="none").sum(1)
