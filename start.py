"""Starts LocalGuard, installing it first if need be. Arguments go to the `localguard` command."""

# Any Python from 3.7 on must get as far as finding one that suits.
from __future__ import annotations

import hashlib
import importlib.util
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
LOCK = "constraints.txt"
# Those that ONNX Runtime has wheels for, newest first.
PYTHONS = ("3.14", "3.13", "3.12", "3.11")

_FAILED = """安装失败，原因见上方 pip 的输出。重新运行这条命令即可重试。
The installation failed; pip says why above. Run this command again to retry."""
_NO_PYTHON = """LocalGuard 需要 64 位的 Python {oldest} 至 {newest}，当前的 Python {this} 无法使用。
请安装 Python {newest} 的标准版{chinese}，再重新运行这条命令：
LocalGuard needs a 64-bit Python from {oldest} to {newest}, and cannot use this Python {this}.
Install the standard Python {newest}{english}, and run this command again:
https://www.python.org/downloads/"""
_PYTHON_KINDS = {
    "darwin": {
        "chinese": "（Apple 芯片或 universal2 版本）",
        "english": " (for Apple silicon, or universal2)",
    },
    "win32": {"chinese": "（x64 版本，ARM 电脑也选它）", "english": " (for x64, also on an ARM computer)"},
}
_NO_VENV = """当前的 Python 缺少 venv 组件。请安装软件包 python{version}-venv，再重新运行这条命令。
This Python lacks venv. Install the package python{version}-venv, and run this command again."""
_OLD_MAC = """LocalGuard 需要搭载 Apple 芯片（M1 及以上）的 Mac，且系统为 macOS 14 或更高版本。
LocalGuard needs a Mac with Apple silicon (M1 or later), and macOS 14 or later."""
_OLD_LINUX = """LocalGuard 需要 glibc 2.28 或更高版本的 Linux，如 Debian 10、Ubuntu 20.04 及以上。
LocalGuard needs a Linux with glibc 2.28 or later, such as Debian 10, Ubuntu 20.04 and their successors."""
_INSTALLING = """正在安装到 {folder}，仅首次需要，请保持联网。
Installing into {folder}. This happens once, and needs the internet."""
_INSTALLING_CUDA = """检测到 NVIDIA 显卡，正在安装 {build}（约 2 GB）。如不需要，可加上 --device cpu。
Found an NVIDIA card. Installing {build}, about 2 GB; --device cpu does without."""
_CUDA_FAILED = """CUDA 安装失败，将改用 CPU。删除 .venv 文件夹后可重试。
CUDA could not be installed, so the CPU is used. Delete .venv to try again."""
_OLD_DRIVER = """NVIDIA 驱动（{driver}）版本过低，将改用 CPU，不影响屏蔽。升级驱动后即可使用显卡加速。
The NVIDIA driver ({driver}) is too old, so the CPU does the same work. Update it to use the card."""
_OLD_CARD = """暂不支持这款 NVIDIA 显卡，将改用 CPU，不影响屏蔽。
No CUDA build runs on this NVIDIA card, so the CPU does the same work."""


def ensure_support() -> None:
    """Returns only in a Python that suits. Another hands the command to one, or says what is missing."""
    # The kernel's own words, since an old or translated Python is told of another system.
    if sys.platform == "darwin" and (
        "ARM64" not in platform.version() or _numbers(platform.release()) < [23]
    ):
        sys.exit(_OLD_MAC)
    if not python_suits():
        other = _find_python()
        if other:
            sys.exit(subprocess.call([*other, *sys.argv]))
        kind = _PYTHON_KINDS.get(sys.platform, {"chinese": "", "english": ""})
        this = f"{platform.python_version()} ({sysconfig.get_platform()})"
        sys.exit(_NO_PYTHON.format(oldest=PYTHONS[-1], newest=PYTHONS[0], this=this, **kind))
    if sys.platform == "linux" and _numbers(platform.libc_ver()[1]) < [2, 28]:
        sys.exit(_OLD_LINUX)


def python_suits() -> bool:
    return (
        sysconfig.get_python_version() in PYTHONS
        and sys.implementation.name == "cpython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and (sys.platform != "darwin" or platform.machine() == "arm64")
        # OpenCC has no wheel for ARM, where Windows runs x64 programs too.
        and (sys.platform != "win32" or sysconfig.get_platform() == "win-amd64")
    )


def _find_python() -> list[str] | None:
    commands = [command for version in PYTHONS for command in ([f"python{version}"], ["py", f"-{version}"])]
    question = ["-c", "import start, sys; sys.exit(not start.python_suits())"]
    for command in [*commands, ["python3"], ["python"]]:
        if shutil.which(command[0]):
            answer = subprocess.run([*command, *question], cwd=CHECKOUT, input=b"", capture_output=True)
            if answer.returncode == 0:
                return command
    return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def prepare(name: str, extras: str = "", *, cuda: str | None = None) -> str:
    """Brings the virtual environment `name` up to date with the checkout, and gives its Python."""
    folder = CHECKOUT / name
    python = str(Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)})) / "python")
    # An environment breaks when its folder moves or its Python changes.
    needs = [CHECKOUT / "pyproject.toml", CHECKOUT / LOCK, *sorted(CHECKOUT.glob("packaging/cuda*.txt"))]
    state = b"".join(map(Path.read_bytes, needs)) + f"{folder} {sys.version}".encode()
    stamp = folder / f"ready-{hashlib.sha256(state).hexdigest()[:16]}"
    # Two CUDA builds overwrite each other's files, so another card or driver starts afresh.
    if not stamp.exists() or (cuda and stamp.read_text() not in ("", cuda)):
        if not importlib.util.find_spec("ensurepip"):
            sys.exit(_NO_VENV.format(version=sysconfig.get_python_version()))
        _say(_INSTALLING.format(folder=folder))
        venv.create(folder, clear=True, with_pip=True)
        if not _install(python, "--editable", f".{extras}"):
            sys.exit(_FAILED)
        stamp.touch()
    if cuda and stamp.read_text() != cuda:
        # Stopped halfway, the environment has no ONNX Runtime, and must be made again.
        stamp.unlink()
        _swap_in_gpu_build(python, cuda)
        stamp.write_text(cuda)
    return python


def choose_cuda(arguments: list[str]) -> str | None:
    """The build that this computer's card and driver will run, or None for the CPU."""
    from localguard.inference.cards import BUILDS, builds_for, find_card

    if "--device cpu" in " ".join(arguments).lower().replace("=", " "):
        return None
    card = find_card()
    if card is None:
        return None
    builds = builds_for(card)
    if not builds:
        updated = card._replace(driver=max(build.oldest_driver for build in BUILDS.values()))
        _say(_OLD_DRIVER.format(driver=card.driver) if builds_for(updated) else _OLD_CARD)
    return next(iter(builds), None)


def _swap_in_gpu_build(python: str, build: str) -> None:
    """The CPU's and the GPU's build of ONNX Runtime share their files, so one must go first."""
    _say(_INSTALLING_CUDA.format(build=build.replace("cuda", "CUDA ")))
    _pip(python, "uninstall", "--yes", "onnxruntime")
    if not _install(python, "--requirement", f"packaging/{build}.txt"):
        _say(_CUDA_FAILED)
        _pip(python, "uninstall", "--yes", "onnxruntime-gpu")
        if not _install(python, "onnxruntime"):
            sys.exit(_FAILED)


def _install(python: str, *arguments: str) -> bool:
    return _pip(python, "install", "--constraint", LOCK, *arguments)


def _pip(python: str, *arguments: str) -> bool:
    return subprocess.call([python, "-m", "pip", "--quiet", *arguments], cwd=CHECKOUT) == 0


def _say(text: str) -> None:
    # The command's own output may be going to a file.
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        ensure_support()
        interpreter = prepare(".venv", cuda=choose_cuda(sys.argv))
        sys.exit(subprocess.call([interpreter, "-m", "localguard", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
