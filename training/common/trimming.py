"""Cuts a SentencePiece vocabulary down to the pieces that our languages need."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn

from localguard.inference.tokenizer import TOKENIZER_FILE

_SPECIAL = ("<pad>", "<s>", "</s>", "<unk>")
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
# Scripts with little training text, and how many of their commonest pieces are kept all the same.
_RESERVED = (
    ("[\u3041-\u30ff]", 200),
    ("[\uac00-\ud7a3\u3131-\u318e]", 1300),
    ("[\u4e00-\u9fff]", 4200),
    ("[\u0400-\u045f]", 70),
    ("▁?[\u3041-\u30ff]{2,}", 350),
    ("▁[\uac00-\ud7a3]+|[\uac00-\ud7a3]{2,}", 450),
    ("▁?[\u0430-\u044f]{2,}", 250),
)


def trim_encoder(
    encoder: Any, full: Tokenizer, corpora: Sequence[Sequence[str]], size: int, extra: Sequence[str] = ()
) -> Tokenizer:
    """Cuts the encoder's embeddings down, and returns the tokenizer that fits them."""
    trimmed, old_rows = trim_unigram(full, corpora, size, extra)
    table = encoder.get_input_embeddings().weight.detach()[old_rows]
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
    encoder.config.vocab_size = len(table)
    return trimmed


def save_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    """As a SentencePiece model, whose tables are a fraction of the size of this library's."""
    model = ModelProto()
    kinds = dict.fromkeys(_SPECIAL, ModelProto.SentencePiece.CONTROL)
    kinds |= {"<unk>": ModelProto.SentencePiece.UNKNOWN} | dict.fromkeys(
        _BYTES, ModelProto.SentencePiece.BYTE
    )
    for piece, score in json.loads(tokenizer.to_str())["model"]["vocab"]:
        model.pieces.add(piece=piece, score=score, type=kinds.get(piece, ModelProto.SentencePiece.NORMAL))
    model.trainer_spec.byte_fallback = True
    (folder / TOKENIZER_FILE).write_bytes(model.SerializeToString())


def load_tokenizer(folder: Path) -> Tokenizer:
    model = ModelProto.FromString((folder / TOKENIZER_FILE).read_bytes())
    return _unigram([(each.piece, round(each.score, 2)) for each in model.pieces])


def saved_pieces(folder: Path) -> int:
    """Fewer than were asked for, where the training text needed no more."""
    return len(ModelProto.FromString((folder / TOKENIZER_FILE).read_bytes()).pieces)


def trim_unigram(
    full: Tokenizer, corpora: Sequence[Sequence[str]], size: int, extra: Sequence[str] = ()
) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of at most `size` pieces, `extra` among them, and each piece's row in the old embeddings.

    A character without a piece is spelt in bytes, so no text has unknown tokens.
    """
    scores: dict[str, float] = dict(json.loads(full.to_str())["model"]["vocab"])
    commonest = sorted(scores, key=scores.__getitem__, reverse=True)
    wanted = [*_SPECIAL, *_BYTES, "▁", *extra]
    for pattern, count in _RESERVED:
        wanted += list(filter(re.compile(pattern).fullmatch, commonest))[:count]

    worth: dict[str, float] = {}
    for texts in corpora:
        counts = Counter(piece for encoding in full.encode_batch(list(texts)) for piece in encoding.tokens)
        # A small corpus counts for more than its size, and a lost character costs three tokens.
        weight = counts.total() ** -0.5
        for piece, count in counts.items():
            worth[piece] = worth.get(piece, 0) + weight * count * (3 if len(piece) == 1 else 1)
    wanted += sorted(worth.keys() & scores.keys(), key=lambda piece: (-worth[piece], piece))

    kept = list(dict.fromkeys(wanted))[:size]
    # These are never to be matched in a text, where "<s>" is what somebody typed.
    unmatched = {*_SPECIAL, *_BYTES}
    vocabulary = [
        (piece, -99.0 if piece in unmatched else round(scores.get(piece, -20), 2)) for piece in kept
    ]
    return _unigram(vocabulary), [full.token_to_id(piece if piece in scores else "<unk>") for piece in kept]


def _unigram(vocabulary: list[tuple[str, float]]) -> Tokenizer:
    trimmed = Tokenizer(models.Unigram(vocabulary, _SPECIAL.index("<unk>"), byte_fallback=True))
    trimmed.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    trimmed.post_processor = processors.TemplateProcessing("<s> $A </s>", None, [("<s>", 1), ("</s>", 2)])
    return trimmed
