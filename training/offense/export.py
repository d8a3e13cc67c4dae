"""Exports the student through Optimum, and quantizes it to int8."""

import tempfile
import warnings
from pathlib import Path

import onnx
from optimum.exporters.onnx import export
from optimum.exporters.onnx.model_configs import DistilBertOnnxConfig
from optimum.onnxruntime import AutoQuantizationConfig, ORTQuantizer
from optimum.onnxruntime.configuration import QuantizationConfig
from torch import Tensor
from transformers import PreTrainedModel

from training.common.token_scales import scale_each_token
from training.common.trimming import save_tokenizer
from training.offense.network import Classifier


class _Exportable(PreTrainedModel):
    """A `Classifier` in the shape that Optimum knows."""

    def __init__(self, classifier: Classifier) -> None:
        super().__init__(classifier.encoder.config)
        self.classifier = classifier

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> dict[str, Tensor]:
        return {"logits": self.classifier(input_ids, attention_mask)}


def export_student(student: Classifier, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # DistilBERT's inputs are BERT's without the sentence numbers.
    shape = DistilBertOnnxConfig(student.encoder.config, task="text-classification")
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        scratch = Path(name)
        export(_Exportable(student).cpu().eval(), shape, scratch / "model.onnx", opset=17)
        ORTQuantizer(scratch / "model.onnx", student.encoder.config).quantize(
            _int8(scratch / "model.onnx"), scratch
        )
        model = onnx.load(scratch / "model_quantized.onnx")
    scale_each_token(model)
    onnx.save(model, folder / "model.onnx")
    save_tokenizer(student.tokenizer, folder)


def _int8(model: Path) -> QuantizationConfig:
    """One scale a tensor would wreck BERT. Seven-bit signed weights are fast and safe without VNNI too."""
    # Products of two activations, and the last layer, lose more than they gain.
    delicate = ("self/MatMul", "self/MatMul_1", "head/Gemm")
    return AutoQuantizationConfig.avx512(
        is_static=False,
        per_channel=True,
        reduce_range=True,
        operators_to_quantize=["MatMul", "Gather"],
        nodes_to_exclude=[node.name for node in onnx.load(model).graph.node if node.name.endswith(delicate)],
    )
