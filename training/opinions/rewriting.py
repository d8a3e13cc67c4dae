"""The paper's second augmentation: a masked language model rewrites words outside the expressions."""

import random
import re
from collections.abc import Iterator, Sequence

import torch
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer

from localguard.detectors.opinion.passages import LONGEST
from localguard.text.spans import Span
from training.common.encoders import pad, token_batches
from training.common.processes import processes
from training.opinions.sentences import Sentence, overlaps

_MASKED_SHARE = 0.2
_CANDIDATES = 8
# A word gives way only to another of its kind.
_KINDS = (re.compile("▁?([\u4e00-\u9fff]{2,})"), re.compile(r"▁([^\W\d_\u2e80-\ud7ff]{2,})"))


def maskable(
    sentence: Sentence, pieces: Sequence[str], offsets: Sequence[Span]
) -> Iterator[tuple[int, Span]]:
    """The pieces that are whole words, outside expressions and names."""
    spared = [*sentence.names, *(span for opinion in sentence.opinions for span in opinion.expression)]
    for number, (piece, (_, end)) in enumerate(zip(pieces, offsets, strict=True)):
        chinese, spaced = (kind.fullmatch(piece) for kind in _KINDS)
        if word := chinese or (spaced if not sentence.text[end : end + 1].isalnum() else None):
            span = end - len(word[1]), end
            if sentence.text[span[0] : end] == word[1] and not overlaps(span, spared):
                yield number, span


@torch.inference_mode()
def rewrite(sentences: Sequence[Sentence], pretrained: str) -> list[Sentence]:
    """One for each of `sentences`. A sentence stays as it is where nothing suits."""
    tokenizer, device = AutoTokenizer.from_pretrained(pretrained), processes().device
    model = AutoModelForMaskedLM.from_pretrained(pretrained).to(device).eval()
    rng, rewritten, tokens, gaps = random.Random(0), list(sentences), [], []
    for sentence in sentences:
        encoding = tokenizer.backend_tokenizer.encode(sentence.text)
        words = list(maskable(sentence, encoding.tokens, encoding.offsets))
        gaps.append(dict(rng.sample(words, min(len(words), 1 + int(_MASKED_SHARE * len(words))))))
        tokens.append(
            [tokenizer.mask_token_id if at in gaps[-1] else old for at, old in enumerate(encoding.ids)]
        )

    usable = [index for index, line in enumerate(tokens) if gaps[index] and len(line) <= LONGEST]
    for batch in tqdm(token_batches(tokens, usable, 1500), "rewriting", mininterval=2):
        padded, mask = (part.to(device) for part in pad([tokens[index] for index in batch]))
        # The vocabulary is so large that only the gaps are worth scoring.
        states = model.base_model(padded, attention_mask=mask).last_hidden_state
        cells = [(row, at) for row, index in enumerate(batch) for at in gaps[index]]
        likeliest = iter(
            model.lm_head(states[tuple(zip(*cells, strict=True))]).topk(_CANDIDATES).indices.tolist()
        )
        for index in batch:
            sentence = sentences[index]
            rewritten[index] = sentence.with_words(
                {
                    span: _other_word(
                        sentence.words([span])[0], tokenizer.convert_ids_to_tokens(next(likeliest))
                    )
                    for span in gaps[index].values()
                }
            )
    return rewritten


def _other_word(old: str, candidates: Sequence[str]) -> str:
    kind = next(kind for kind in _KINDS if kind.fullmatch(f"▁{old}"))
    words = (match[1] for match in map(kind.fullmatch, candidates) if match)
    return next((word for word in words if word.lower() != old.lower()), old)
