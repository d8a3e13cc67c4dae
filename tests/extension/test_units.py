"""Runs the extension's unit tests, which need Node and no browser."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

NODE = shutil.which("node")
FILES = sorted(Path(__file__).parent.glob("*.test.js"))

pytestmark = pytest.mark.skipif(not NODE and not os.environ.get("CI"), reason="Node is not installed")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_with_node(file):
    assert NODE, "CI needs Node"
    result = subprocess.run([NODE, "--test", file], capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stdout + result.stderr
