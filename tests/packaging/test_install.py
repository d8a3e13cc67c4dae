"""Installed outside the checkout, with nothing but its own dependencies."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.builders import record, segment
from tests.support.daemon import Daemon, free_port

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a user would clone, as it is in the working tree."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("localguard", "extension"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Test"]):
        subprocess.run(["git", *step], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("安装 here")
    venv.create(folder, with_pip=True)
    return Path(sysconfig.get_path("scripts", "venv", {"base": folder}))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_does_its_job_without_torch(source, repository, scripts, tmp_path):
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, repository], check=True
        )
        (package,) = tmp_path.glob("*.whl")
    pip = [scripts / "python", "-m", "pip"]
    subprocess.run([*pip, "uninstall", "-qy", "localguard"], check=True)
    subprocess.run(
        [*pip, "install", "-q", "--no-compile", "-c", CHECKOUT / "constraints.txt", package], check=True
    )
    installed = {
        entry["name"] for entry in json.loads(subprocess.check_output([*pip, "list", "--format=json"]))
    }
    assert installed.isdisjoint({"torch", "transformers"})

    with Daemon(tmp_path / "home", free_port(), scripts / "localguard") as daemon:
        answer = daemon.call("POST", "/v1/segment", segment(record("泪目"), record("前面的是不是脑残", id=2)))
        report = subprocess.check_output(
            [scripts / "localguard", "doctor", "--port", str(daemon.port)], cwd=tmp_path, encoding="utf-8"
        )
    assert [verdict["id"] for verdict in answer["verdicts"] if verdict["hide"]] == ["2"]
    extension = Path(re.search(r"Extension +(.+)", report)[1])
    assert extension.is_relative_to(scripts.parent.resolve())
    assert {path.relative_to(extension) for path in extension.rglob("*")} == {
        path.relative_to(repository / "extension") for path in (repository / "extension").rglob("*")
    }
