"""Turns a trained student into the folder that the daemon loads."""

import copy
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from localguard.detectors.spam.features import WINDOW, Vocabulary, equal_width_batches
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.respelling import Respeller
from localguard.detectors.spam.scorer import worse_logits
from training.common.export import Inputs, export_float, quantize, save_thresholds
from training.common.thresholds import fit_thresholds
from training.data.rows import Row
from training.spam.fusing import streamline
from training.spam.network import WIDTH, Embeddings, PlainEmbeddings, Student
from training.spam.respellings import write_respellings

_CALIBRATION_LINES = 3000


def ship(
    student: Student, vocabulary: Vocabulary, rows: Sequence[Row], held_out: Sequence[Row], folder: Path
) -> None:
    """Activation ranges and respellings come from `rows`, thresholds from `held_out`."""
    folder.mkdir(parents=True, exist_ok=True)
    exported = copy.deepcopy(student).cpu().eval()
    assert isinstance(exported.embeddings, Embeddings | PlainEmbeddings)
    exported.embeddings = exported.embeddings.folded()
    sample = random.Random(0).sample(rows, min(len(rows), _CALIBRATION_LINES))
    batches = list(_inputs(vocabulary, [row.normalised[:WINDOW] for row in sample]))

    unquantized = folder / "float.onnx"
    export_float(exported, batches[0], unquantized)
    quantize(unquantized, folder / "model.onnx", batches, keep_float="/embeddings/")
    streamline(folder / "model.onnx", WIDTH)
    unquantized.unlink()
    write_respellings(rows, folder / "respellings.json")
    vocabulary.save(folder / "vocabulary.json")
    texts, model = [row.normalised for row in held_out], SpamModel(folder)
    logits = worse_logits(model, Respeller(folder / "respellings.json", vocabulary), texts)
    save_thresholds(fit_thresholds(held_out, logits), folder)


def _inputs(vocabulary: Vocabulary, texts: Sequence[str]) -> Iterator[Inputs]:
    for batch in equal_width_batches(texts, 64):
        characters = vocabulary.encode([texts[index] for index in batch])
        yield {"characters": characters, "ngrams": vocabulary.ngrams(characters)}
