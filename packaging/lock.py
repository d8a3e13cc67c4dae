"""Writes constraints.txt: the version of every package, for all three systems. It needs `uv` on PATH.

Versions that are already there stay. Arguments go to `uv pip compile`, such as `--upgrade-package flask`.
"""

import re
import subprocess
import sys
from pathlib import Path

LOCK = Path(__file__).resolve().parents[1] / "constraints.txt"
HEADER = "# Written by packaging/lock.py. Use it as in `pip install -c constraints.txt .`\n"
# These differ with the build of PyTorch that pip finds, which pins them itself.
TORCH_CUDA = re.compile(r"^(nvidia-|cuda-|triton\b).*\n", re.MULTILINE)


def main() -> None:
    scope = ["--all-extras", "--universal", "--python-version=3.11", "--fork-strategy=fewest"]
    output = ["--quiet", "--no-header", "--no-annotate", f"--output-file={LOCK.name}"]
    if subprocess.call(
        ["uv", "pip", "compile", "pyproject.toml", *scope, *output, *sys.argv[1:]], cwd=LOCK.parent
    ):
        sys.exit("The lock file is unchanged; uv says why above.")
    LOCK.write_text(HEADER + TORCH_CUDA.sub("", LOCK.read_text("utf-8")), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
