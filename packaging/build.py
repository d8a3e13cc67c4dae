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


def requirements(cuda: str | None) -> list[str]:
    """As pip's arguments."""
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    # The two builds of ONNX Runtime clash, and onnx only derives the float graphs for CUDA.
    left_out = r"onnxruntime\b" if cuda else r"onnx\b"
    return [
        f"--constraint={HERE.parent / 'constraints.txt'}",
        *project["optional-dependencies"]["installers"],
        *(need for need in project["dependencies"] if not re.match(left_out, need)),
        *([f"--requirement={HERE / f'cuda{cuda}.txt'}"] if cuda else []),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cuda", nargs="?", const="13", choices=["12", "13"], help="for NVIDIA cards, on Linux or Windows"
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
    switches = [f"--cuda={options.cuda or ''}", *(["--quick"] if options.quick else [])]
    for step in (
        [*install, *requirements(options.cuda)],
        [*install, "--no-deps", HERE.parent],
        [python, HERE / "installers.py", work, options.out.resolve(), *switches],
    ):
        if subprocess.call(list(map(str, step))):
            sys.exit("The build failed; the cause is above.")


if __name__ == "__main__":
    main()
