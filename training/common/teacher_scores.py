"""The teacher's logits for many lines, kept on disk by text hash, because they take long to get."""

import io
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from torch import Tensor
from tqdm import tqdm

from localguard.storage.files import write_atomically
from training.common.encoders import TextModel, in_batches, pad
from training.common.export import export_float, quantize_weights
from training.common.loop import device_of
from training.common.processes import processes
from training.data.rows import Floats, text_hash

_LINES_A_FILE = 4000


class TeacherScores:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Floats] = {}
        self._read()

    def complete(self, texts: Sequence[str], load_teacher: Callable[[], TextModel]) -> None:
        """Scores those of `texts` that have no score yet, in the order given. Processes share them."""
        missing = [text for text in dict.fromkeys(texts) if text_hash(text) not in self._known]
        if not missing:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        teacher, everyone = load_teacher(), processes()
        predict = _in_int8(teacher) if device_of(teacher).type == "cpu" else teacher.predict
        starts = range(0, len(missing), _LINES_A_FILE)[everyone.process_index :: everyone.num_processes]
        # No file may appear before all have seen what is missing.
        everyone.wait_for_everyone()
        for start in tqdm(starts, "teacher's scores", disable=not everyone.is_main_process):
            part = missing[start : start + _LINES_A_FILE]
            buffer = io.BytesIO()
            np.savez(buffer, hashes=list(map(text_hash, part)), logits=predict(part))
            write_atomically(self._folder / f"{text_hash(part[0])}.npz", buffer.getvalue())
        everyone.wait_for_everyone()
        self._read()

    def logits(self, texts: Sequence[str]) -> Floats:
        """NaN for a text without a score."""
        unknown = np.full_like(next(iter(self._known.values())), np.nan)
        return np.array([self._known.get(text_hash(text), unknown) for text in texts], dtype=np.float32)

    def _read(self) -> None:
        for path in sorted(self._folder.glob("*.npz")):
            with np.load(path) as saved:
                self._known.update(zip(saved["hashes"].tolist(), saved["logits"], strict=True))


def _in_int8(teacher: TextModel) -> Callable[[Sequence[str]], Floats]:
    """On a CPU this is about three times as fast as PyTorch."""
    tokens, mask = pad(teacher.tokenise(["一", "一二三"]))
    with tempfile.TemporaryDirectory() as scratch:
        unquantized, quantized = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        export_float(teacher, {"tokens": tokens.numpy(), "mask": mask.numpy()}, unquantized)
        quantize_weights(unquantized, quantized, ["MatMul"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        session = onnxruntime.InferenceSession(quantized.read_bytes(), options)

    def run(tokens: Tensor, mask: Tensor) -> Floats:
        return session.run(None, {"tokens": tokens.numpy(), "mask": mask.numpy()})[0]

    return lambda texts: in_batches(run, teacher.tokenise(texts))
