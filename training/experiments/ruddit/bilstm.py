"""The paper's baseline: two BiLSTM layers over pretrained word vectors."""

import torch
from torch import Tensor, nn

from training.common.encoders import mean_state
from training.offense.network import Classifier

_VECTOR_WIDTH, _WIDTH = 256, 128
_DROPOUT = 0.3


class BiLstm(Classifier):
    """BERT's vectors of word pieces, along their main axes, stand in for GloVe's."""

    def __init__(self, pretrained: str) -> None:
        super().__init__(pretrained, layers=0)
        vectors = self.encoder.get_input_embeddings().weight.detach()
        vectors = vectors - vectors.mean(0)
        vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:_VECTOR_WIDTH].T
        self.encoder = nn.Sequential(
            nn.Embedding.from_pretrained(0.5 * vectors / vectors.std(), freeze=False),
            nn.Dropout(_DROPOUT),
            nn.LSTM(vectors.shape[1], _WIDTH, 2, batch_first=True, dropout=_DROPOUT, bidirectional=True),
        )
        self.head = nn.Linear(2 * _WIDTH, self.head.out_features)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.head(mean_state(self.encoder(tokens)[0], mask))
