"""Starts LocalGuard, installing it first if need be. Arguments go to the `localguard` command."""

import hashlib
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
_FAILED = "The installation failed; pip says why above. Run this command again to retry."


def prepare(name: str, extras: str = "", *, with_cuda: bool = False) -> str:
    """Brings the virtual environment `name` up to date with the checkout, and gives its Python."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first thing that an old Python runs.
        sys.exit("LocalGuard needs Python 3.11 or newer: https://www.python.org/downloads/")
    folder = CHECKOUT / name
    python = str(Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)})) / "python")
    # An environment breaks when its folder moves or its Python changes.
    needs = (CHECKOUT / "pyproject.toml").read_bytes() + f"{folder} {sys.version}".encode()
    stamp = folder / f"ready-{hashlib.sha256(needs).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Installing into {folder}. This happens once, and needs the internet.", flush=True)
        venv.create(folder, clear=True, with_pip=True)
        if not _pip(python, "install", "--editable", f".{extras}"):
            sys.exit(_FAILED)
        stamp.touch()
    if with_cuda and not (tried := folder / "cuda-tried").exists():
        # Stopped halfway, the environment has no ONNX Runtime, and must be made again.
        stamp.unlink()
        _swap_in_gpu_build(python)
        tried.touch()
        stamp.touch()
    return python


def wants_cuda(arguments: list[str]) -> bool:
    if "--device cpu" in " ".join(arguments).lower().replace("=", " ") or not shutil.which("nvidia-smi"):
        return False
    return b"GPU 0" in subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True).stdout


def _swap_in_gpu_build(python: str) -> None:
    """The two builds of ONNX Runtime share their files, so one must go first."""
    print("Found an NVIDIA card. Installing CUDA, about 2 GB; --device cpu does without.", flush=True)
    _pip(python, "uninstall", "--yes", "onnxruntime")
    if not _pip(python, "install", "onnxruntime-gpu[cuda,cudnn]>=1.21"):
        print("CUDA could not be installed, so the CPU is used. Delete .venv to try again.", flush=True)
        _pip(python, "uninstall", "--yes", "onnxruntime-gpu")
        if not _pip(python, "install", "onnxruntime"):
            sys.exit(_FAILED)


def _pip(python: str, *arguments: str) -> bool:
    return subprocess.call([python, "-m", "pip", "--quiet", *arguments], cwd=CHECKOUT) == 0


if __name__ == "__main__":
    try:
        interpreter = prepare(".venv", with_cuda=wants_cuda(sys.argv))
        sys.exit(subprocess.call([interpreter, "-m", "localguard", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
