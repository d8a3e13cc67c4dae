"""Exports the student, and quantizes it to int8."""

import tempfile
from pathlib import Path

from training.common.encoders import pad
from training.common.export import export_float, quantize_weights, store_in_half
from training.common.trimming import save_tokenizer
from training.opinions.network import Parser


def export_student(student: Parser, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    export_network(student, folder)
    save_tokenizer(student.tokenizer, folder)


def export_network(student: Parser, folder: Path) -> None:
    tokens, mask = pad([passage.tokens for passage in student.passages("一二三")])
    with tempfile.TemporaryDirectory() as scratch:
        unquantized = Path(scratch, "float.onnx")
        export_float(student, {"tokens": tokens.numpy(), "mask": mask.numpy()}, unquantized)
        # Only the encoder's weights: the rest is small, and would lose more than it gains.
        quantize_weights(unquantized, folder / "model.onnx", ["MatMul", "Gather"], within="/encoder/")
    store_in_half(folder / "model.onnx")
