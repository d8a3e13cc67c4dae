"""Lines a second, measured the same way for every model."""

import platform
import re
import time
from collections.abc import Callable, Sequence
from os import cpu_count
from pathlib import Path
from typing import Any

import torch


def lines_a_second(judge: Callable[[Sequence[str]], object], texts: Sequence[str], repeats: int = 3) -> float:
    """The best of a few passes, after a warm-up."""
    judge(texts[:64])
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        judge(texts)
        seconds.append(time.perf_counter() - start)
    return len(texts) / min(seconds)


def batched_transformer(tokenizer: Any, model: torch.nn.Module) -> Callable[[Sequence[str]], None]:
    """fp32 PyTorch on the CPU at its best: batches of 32 lines of like length, and no gradients."""
    model.cpu().eval()

    @torch.inference_mode()
    def judge(texts: Sequence[str]) -> None:
        ordered = sorted(texts, key=len)
        for start in range(0, len(ordered), 32):
            batch = tokenizer(
                ordered[start : start + 32],
                padding=True,
                truncation=True,
                max_length=128,
                return_tensors="pt",
            )
            model(batch["input_ids"], batch["attention_mask"])

    return judge


def hardware() -> str:
    info = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    name = re.search(r"model name\s*: (.+)", info)
    vnni = "" if not info else ", with VNNI" if "vnni" in info else ", without VNNI"
    return f"{cpu_count()} cores of {name[1] if name else platform.processor()}{vnni}"
