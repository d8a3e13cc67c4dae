"""Where the models run: on CUDA while it works, and otherwise on the CPU."""

import ctypes
import logging
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

try:
    import onnxruntime
except ImportError as error:
    # The installer brings that runtime; pip does not.
    if sys.platform == "win32" and "DLL load failed" in str(error):
        sys.exit(
            "LocalGuard 需要最新版的 Microsoft Visual C++ 运行库，请下载安装后重试：\n"
            "LocalGuard needs the latest Microsoft Visual C++ runtime. Install it, and try again:\n"
            "https://aka.ms/vs/17/release/vc_redist.x64.exe"
        )
    raise

from localguard.core.messages import Message
from localguard.inference.cards import builds_for, find_card

Choice = Literal["auto", "cpu", "cuda"]
Inputs = Mapping[str, np.ndarray]

CPU_PROVIDER, CUDA_PROVIDER = "CPUExecutionProvider", "CUDAExecutionProvider"
_CUDA_OPTIONS = {
    # The default times every algorithm for each new shape, and nearly every batch has one.
    "cudnn_conv_algo_search": "HEURISTIC",
    # The card also decodes the video.
    "arena_extend_strategy": "kSameAsRequested",
    "use_tf32": "0",
}
_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
_LONGEST_CAUSE = 300

_log = logging.getLogger(__name__)


class DeviceState(NamedTuple):
    name: Literal["cpu", "cuda"]
    provider: str
    reason: Literal["chosen", "no_cuda", "cuda_failed", "cuda_works"]
    message: str


class Device:
    """One failure on CUDA moves every model to the CPU, until the next start."""

    def __init__(self, choice: Choice = "auto") -> None:
        self.state = DeviceState("cuda", CUDA_PROVIDER, "cuda_works", Message("CUDA is present and works."))
        if choice == "cpu":
            self.state = DeviceState(
                "cpu", CPU_PROVIDER, "chosen", Message("The CPU was chosen with --device.")
            )
        elif cause := _why_not_cuda():
            if choice == "cuda":
                self.give_up(cause)
            else:
                self.state = DeviceState("cpu", CPU_PROVIDER, "no_cuda", cause)

    @property
    def is_cuda(self) -> bool:
        return self.state.name == "cuda"

    def give_up(self, cause: object) -> None:
        if self.is_cuda:
            summary = " ".join(str(cause).split())[:_LONGEST_CAUSE]
            message = Message("CUDA failed, so the CPU is used instead: {summary}", summary=summary)
            self.state = DeviceState("cpu", CPU_PROVIDER, "cuda_failed", message)
            _log.warning(message)


CPU = Device("cpu")


class Session:
    """One ONNX file on a device."""

    def __init__(self, model: Path, device: Device = CPU) -> None:
        self._model, self._device = model, device
        self._opening = threading.Lock()
        self._on_cuda = None
        if device.is_cuda:
            try:
                self._on_cuda = _open_on_cuda(model)
            except Exception as error:  # ONNX Runtime's errors share no narrower base.
                self._on_cpu  # noqa: B018 - a damaged file raises here, and is not the card's fault.
                device.give_up(error)

    def run(self, outputs: Sequence[str] | None, inputs: Inputs) -> list[np.ndarray]:
        failure = None
        if (on_cuda := self._on_cuda) and self._device.is_cuda:
            try:
                return _finite(on_cuda.run(outputs, inputs))
            except Exception as error:
                failure = error
        with self._opening:
            on_cpu = self._on_cpu
        results = on_cpu.run(outputs, inputs)
        # Only now is it plain that the input was not at fault.
        if failure:
            self._device.give_up(failure)
        self._on_cuda = None
        return results

    @cached_property
    def _on_cpu(self) -> onnxruntime.InferenceSession:
        # By path: given bytes, a session keeps them beside its weights.
        return _open(self._model, CPU_PROVIDER)


def better_build() -> str | None:
    """The build for this computer's card, such as `cuda12`, unless the installed one runs on it."""
    card = find_card()
    builds = builds_for(card) if card else []
    installed = "cuda" + (getattr(onnxruntime, "cuda_version", None) or "").partition(".")[0]
    return builds[0] if builds and installed not in builds else None


def _why_not_cuda() -> str | None:
    if CUDA_PROVIDER not in onnxruntime.get_available_providers():
        return Message("This installation has the CPU build of ONNX Runtime, without CUDA.")
    try:
        ctypes.CDLL(_DRIVER)
    except OSError:
        return Message("No NVIDIA driver is installed.")
    return None


def _open_on_cuda(model: Path) -> onnxruntime.InferenceSession:
    # Only here, so that the CPU never pays for importing `onnx`.
    from localguard.inference.float_graph import float_graph

    # Finds the CUDA libraries that pip installed.
    onnxruntime.preload_dlls()
    session = _open(float_graph(model), (CUDA_PROVIDER, _CUDA_OPTIONS), CPU_PROVIDER)
    # Without its libraries the provider is only logged as missing, and left out.
    if CUDA_PROVIDER not in session.get_providers():
        raise RuntimeError("ONNX Runtime found no working NVIDIA card, driver or CUDA library.")
    return session


def _open(model: Path | bytes, *providers: str | tuple[str, dict[str, str]]) -> onnxruntime.InferenceSession:
    # On Windows its events take another way, which the variable in `__init__.py` may not close.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Batches are too small to share between threads; callers run several at once instead.
    options.intra_op_num_threads = 1
    # Every batch has another shape, so plans kept by shape would only pile up.
    options.enable_mem_pattern = False
    # An arena keeps the memory of its largest batch for good.
    options.enable_cpu_mem_arena = False
    # Its own fallback would run the float graph on the CPU, and not say so.
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=list(providers),
        enable_fallback=False,
        # The fused kernel is slower than the two that it replaces.
        disabled_optimizers=["BiasGeluFusion"],
    )


def _finite(results: list[np.ndarray]) -> list[np.ndarray]:
    if any(np.isnan(result).any() for result in results):
        raise ArithmeticError("The card's results are not numbers.")
    return results
