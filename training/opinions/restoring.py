"""Reads an exported int8 student back into PyTorch."""

from pathlib import Path

import torch
from torch import nn

from localguard.inference.tokenizer import Tokenizer
from training.common.restoring import read_weights
from training.opinions.network import Parser
from training.opinions.recipe import Recipe


def restore_student(folder: Path, recipe: Recipe) -> Parser:
    """The head for the pieces' roles is not exported, and starts afresh."""
    parser, weights = Parser(recipe.student, recipe.student_layers), read_weights(folder / "model.onnx")
    parser.tokenizer, parser.is_trimmed = Tokenizer(folder), True
    parser.encoder.set_input_embeddings(
        nn.Embedding(*weights["encoder.embeddings.word_embeddings.weight"].shape)
    )
    state = {name: value for name, value in parser.state_dict().items() if name.startswith("role.")}
    state |= {name: torch.tensor(weights[name]) for name in parser.state_dict().keys() - state.keys()}
    parser.load_state_dict(state)
    return parser
