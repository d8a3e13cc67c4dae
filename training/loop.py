"""The one training loop: on whatever device there is, with a progress bar, resuming where it stopped."""

import ctypes
import io
import platform
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from localguard.files import write_atomically

Batch = TypeVar("Batch")
_WARM_UP = 0.06


def fit(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    epoch_batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch, float], Tensor],
    *,
    epochs: int,
    checkpoint: Path,
    seconds_between_saves: float = 180,
) -> None:
    """Trains `model` in place. `loss_of` also gets the share of the run that is done."""
    accelerator = Accelerator()
    model.to(accelerator.device)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    first_epoch = first_step = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(state["model"])
        first_epoch, first_step = state["position"]
        if first_epoch < epochs:
            optimiser.load_state_dict(state["optimiser"])
            torch.set_rng_state(state["random"])

    saved_at = time.monotonic()
    for epoch in range(first_epoch, epochs):
        batches = epoch_batches(random.Random(epoch))
        steps = range(first_step if epoch == first_epoch else 0, len(batches))
        bar = tqdm(steps, f"{checkpoint.stem} {epoch + 1}/{epochs}", mininterval=2)
        model.train()
        mean_loss = 0.0
        for step in bar:
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
                group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            loss = loss_of(batches[step], progress)
            accelerator.backward(loss)
            optimiser.step()
            optimiser.zero_grad()
            mean_loss += (loss.item() - mean_loss) / min(100, step - steps.start + 1)
            bar.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
            if time.monotonic() - saved_at > seconds_between_saves:
                resumable = {"optimiser": optimiser.state_dict(), "random": torch.get_rng_state()}
                _save(checkpoint, model, (epoch, step + 1), **resumable)
                saved_at = time.monotonic()
    if first_epoch < epochs:
        _save(checkpoint, model, (epochs, 0))
    model.eval()


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def keep_freed_memory() -> None:
    """glibc hands every large tensor back to the kernel, and faulting it in again can halve the speed."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)


def _save(path: Path, model: nn.Module, position: tuple[int, int], **more: Any) -> None:
    buffer = io.BytesIO()
    torch.save({"model": model.state_dict(), "position": position, **more}, buffer)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, buffer.getvalue())
