"""Exports the student, and quantizes it to int8."""

import tempfile
from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic

from training.encoders import pad
from training.export import export_float
from training.opinions.network import Parser
from training.trimming import save_tokenizer


def export_student(student: Parser, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokens, mask = pad([passage.tokens for passage in student.passages("一二三")])
    with tempfile.TemporaryDirectory() as scratch:
        unquantized = Path(scratch, "float.onnx")
        export_float(student, {"tokens": tokens.numpy(), "mask": mask.numpy()}, unquantized)
        # Only the encoder's weights: the rest is small, and would lose more than it gains.
        names = [node.name for node in onnx.load(unquantized).graph.node]
        quantize_dynamic(
            unquantized,
            folder / "model.onnx",
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=[name for name in names if "/encoder/" not in name],
        )
    save_tokenizer(student.tokenizer, folder)
