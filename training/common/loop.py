"""The one training loop: on whatever devices there are, with a progress bar, resuming where it stopped."""

import ctypes
import io
import math
import platform
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from localguard.storage.files import write_atomically
from training.common.processes import in_main_process, processes

Batch = TypeVar("Batch")
_WARM_UP = 0.06


class Epoch(random.Random):
    """An epoch's own random numbers, so that a resumed run draws the same batches."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def fit(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    epoch_batches: Callable[[Epoch], Sequence[Batch]],
    loss_of: Callable[[Batch, float], Tensor],
    *,
    epochs: int,
    checkpoint: Path,
    seconds_between_saves: float = 180,
) -> None:
    """Trains `model` in place. `loss_of` also gets the share of the run that is done.

    With several processes, a step takes a batch in each and averages their gradients.
    """
    accelerator = processes()
    model.to(accelerator.device)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    first_epoch = first_batch = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(state["model"])
        first_epoch, first_batch = state["position"]
        if first_epoch < epochs:
            optimiser.load_state_dict(state["optimiser"])
            torch.set_rng_state(state["random"])
    if first_epoch >= epochs:
        model.eval()
        return

    objective, optimiser = accelerator.prepare(_Objective(model), optimiser)
    stride, saved_at, is_main = accelerator.num_processes, time.monotonic(), accelerator.is_main_process
    for epoch in range(first_epoch, epochs):
        batches = epoch_batches(Epoch(epoch))
        starts = range(first_batch if epoch == first_epoch else 0, len(batches), stride)
        bar = tqdm(starts, f"{checkpoint.stem} {epoch + 1}/{epochs}", mininterval=2, disable=not is_main)
        model.train()
        mean_loss = 0.0
        for steps, start in enumerate(bar, 1):
            progress = (epoch + (start // stride + 0.5) / math.ceil(len(batches) / stride)) / epochs
            for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
                group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            # Every process must take the last step, so one that has no batch left repeats an early one.
            batch = batches[(start + accelerator.process_index) % len(batches)]
            loss = objective(partial(loss_of, batch, progress))
            accelerator.backward(loss)
            optimiser.step()
            optimiser.zero_grad()
            mean_loss += (loss.item() - mean_loss) / min(100, steps)
            bar.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
            if is_main and time.monotonic() - saved_at > seconds_between_saves:
                resumable = {"optimiser": optimiser.state_dict(), "random": torch.get_rng_state()}
                _save(checkpoint, model, (epoch, start + stride), **resumable)
                saved_at = time.monotonic()
    in_main_process(lambda: _save(checkpoint, model, (epochs, 0)))
    model.eval()


class _Objective(nn.Module):
    """PyTorch shares gradients between processes only for what is computed within a module's `forward`."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, loss: Callable[[], Tensor]) -> Tensor:
        return loss()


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
