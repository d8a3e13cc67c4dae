"""Teacher and student have one shape: an encoder, the mean of its states, and a linear layer."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from localguard.core.resources import MODELS
from localguard.detectors.offense.model import OFFENSIVE, OUTPUTS, WINDOW
from training.common.encoders import TextModel, load_encoder, mean_state
from training.common.restoring import read_weights
from training.common.trimming import load_tokenizer, trim_encoder
from training.offense.recipe import Recipe


class Classifier(TextModel):
    def __init__(self, pretrained: str, layers: int) -> None:
        super().__init__()
        # Most lines are seen once, so dropout would cost time and buy nothing.
        self.tokenizer, self.encoder = load_encoder(pretrained, layers, hidden_dropout_prob=0.0)
        self.head = nn.Linear(self.encoder.config.hidden_size, OUTPUTS)
        nn.init.normal_(self.head.weight, std=0.005)
        self.head.bias.data = torch.tensor([-2.5] * OFFENSIVE + [-0.8, 0.0])

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.head(mean_state(self.encoder(tokens, attention_mask=mask).last_hidden_state, mask))

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        """A long line keeps both its ends, where insults tend to stand."""
        half = WINDOW // 2 + 1
        lines = (encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts)))
        return [line if len(line) <= 2 * half else line[:half] + line[-half:] for line in lines]

    def trim_vocabulary(self, corpora: Sequence[Sequence[str]], size: int) -> None:
        self.tokenizer = trim_encoder(self.encoder, self.tokenizer, corpora, size)

    def restore(self, folder: Path) -> None:
        """Takes the vocabulary and the weights of an exported student."""
        self.tokenizer, weights = load_tokenizer(folder), read_weights(folder / "model.onnx")
        self.encoder.resize_token_embeddings(self.tokenizer.get_vocab_size())
        self.load_state_dict(
            {name: torch.tensor(weights[f"classifier.{name}"]) for name in self.state_dict()}
        )


def shipped_student() -> Classifier:
    student = Classifier(Recipe.student, Recipe.student_layers)
    student.restore(MODELS / "offense")
    return student
