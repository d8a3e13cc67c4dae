"""The teacher's logits for many lines, kept on disk by text hash, because they take long to get."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tqdm import tqdm

from localguard.files import write_atomically
from training.data.rows import Floats, text_hash
from training.encoders import TextModel, pad, token_batches
from training.export import export_float
from training.loop import device_of

_LINES_A_FILE = 4000
_BATCH_TOKENS = 1024


class BertScores:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Floats] = {}
        for path in sorted(folder.glob("*.npz")):
            with np.load(path) as saved:
                self._known.update(zip(saved["hashes"].tolist(), saved["logits"], strict=True))

    def complete(self, texts: Sequence[str], load_teacher: Callable[[], TextModel]) -> None:
        """Scores those of `texts` that have no score yet, in the order given."""
        missing = [text for text in dict.fromkeys(texts) if text_hash(text) not in self._known]
        if not missing:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        teacher = load_teacher()
        run = _on_gpu(teacher) if device_of(teacher).type != "cpu" else _in_int8(teacher, self._folder)
        with tqdm(total=len(missing), desc="teacher's scores", mininterval=2) as bar:
            for start in range(0, len(missing), _LINES_A_FILE):
                part = missing[start : start + _LINES_A_FILE]
                tokens = teacher.tokenise(part)
                scored: dict[str, Floats] = {}
                for batch in token_batches(tokens, range(len(part)), _BATCH_TOKENS):
                    logits = run(*pad([tokens[index] for index in batch]))
                    scored.update(zip((text_hash(part[index]) for index in batch), logits, strict=True))
                    bar.update(len(batch))
                self._save(scored)

    def logits(self, texts: Sequence[str]) -> Floats:
        """NaN for a text without a score."""
        unknown = np.full_like(next(iter(self._known.values())), np.nan)
        return np.array([self._known.get(text_hash(text), unknown) for text in texts], dtype=np.float32)

    def _save(self, scored: dict[str, Floats]) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, hashes=list(scored), logits=list(scored.values()))
        write_atomically(self._folder / f"{next(iter(scored))}.npz", buffer.getvalue())
        self._known.update(scored)


def _on_gpu(teacher: TextModel) -> Callable[[torch.Tensor, torch.Tensor], Floats]:
    @torch.inference_mode()
    def run(tokens: torch.Tensor, mask: torch.Tensor) -> Floats:
        return teacher(tokens.to(device_of(teacher)), mask.to(device_of(teacher))).cpu().numpy()

    return run


def _in_int8(teacher: TextModel, folder: Path) -> Callable[[torch.Tensor, torch.Tensor], Floats]:
    """On a CPU this is about three times as fast as PyTorch."""
    unquantized, quantized = folder / "float.onnx", folder / "int8.onnx"
    tokens, mask = pad(teacher.tokenise(["一", "一二三"]))
    export_float(teacher, {"tokens": tokens.numpy(), "mask": mask.numpy()}, unquantized)
    # One scale a tensor, or all eight bits, would wreck BERT.
    quantize_dynamic(
        unquantized, quantized, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )
    session = onnxruntime.InferenceSession(quantized.read_bytes())
    unquantized.unlink()
    quantized.unlink()
    return lambda tokens, mask: session.run(None, {"tokens": tokens.numpy(), "mask": mask.numpy()})[0]
