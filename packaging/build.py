"""Builds this system's installers, in a fresh environment that holds only what LocalGuard runs on."""

import argparse
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = ["pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11"]


def requirements(*, cuda: bool) -> list[str]:
    needs = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    if cuda:
        # The two builds of ONNX Runtime clash.
        return [re.sub(r"^onnxruntime\b", "onnxruntime-gpu[cuda,cudnn]", need) for need in needs]
    # It only derives the float graphs for CUDA.
    return [need for need in needs if not re.match(r"onnx\b", need)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cuda", action="store_true", help="the flavour for NVIDIA cards, on Linux or Windows"
    )
    parser.add_argument("--quick", action="store_true", help="compress lightly, for testing")
    parser.add_argument(
        "--work", type=Path, default=HERE.parent / "build", help="for the environment and bundle"
    )
    parser.add_argument("--out", type=Path, default=HERE.parent / "dist", help="for the installers")
    options = parser.parse_args()
    if options.cuda and sys.platform == "darwin":
        parser.error("macOS has no CUDA")

    work = options.work.resolve()
    venv.create(work / "environment", clear=True, with_pip=True)
    python = Path(sysconfig.get_path("scripts", "venv", {"base": str(work / "environment")})) / "python"
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
    switches = [f"--{name}" for name in ("cuda", "quick") if getattr(options, name)]
    for step in (
        [*install, *TOOLS, *requirements(cuda=options.cuda)],
        [*install, "--no-deps", HERE.parent],
        [python, HERE / "installers.py", work, options.out.resolve(), *switches],
    ):
        if subprocess.call(list(map(str, step))):
            sys.exit("The build failed; the cause is above.")


if __name__ == "__main__":
    main()
