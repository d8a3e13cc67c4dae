"""Exports the student, and quantizes it to int8."""

import tempfile
from pathlib import Path

from training.encoders import pad
from training.export import export_float, quantize_weights
from training.opinions.network import Parser
from training.trimming import save_tokenizer


def export_student(student: Parser, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokens, mask = pad([passage.tokens for passage in student.passages("一二三")])
    with tempfile.TemporaryDirectory() as scratch:
        unquantized = Path(scratch, "float.onnx")
        export_float(student, {"tokens": tokens.numpy(), "mask": mask.numpy()}, unquantized)
        # Only the encoder's weights: the rest is small, and would lose more than it gains.
        quantize_weights(unquantized, folder / "model.onnx", ["MatMul", "Gather"], within="/encoder/")
    save_tokenizer(student.tokenizer, folder)
