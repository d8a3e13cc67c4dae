"""Which Python and which ONNX Runtime the start command takes. pip, the system and the card are stand-ins."""

import sys

import pytest

import start
from localguard.inference import cards
from localguard.inference.cards import Card
from tests.support.desktop import linux_only

CUDA12, CUDA13 = "packaging/cuda12.txt", "packaging/cuda13.txt"
CPU_BUILD = [("install", ".")]


@pytest.fixture
def pip(tmp_path, monkeypatch):
    def pip(_python, *arguments):
        assert arguments[0] != "install" or arguments[1:3] == ("--constraint", "constraints.txt")
        pip.calls.append((arguments[0], arguments[-1]))
        return arguments[-1] != pip.failing

    def create(folder, **_):
        folder.mkdir(exist_ok=True)
        for file in folder.iterdir():
            file.unlink()

    pip.calls, pip.failing = [], None
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    monkeypatch.setattr(start, "CHECKOUT", tmp_path)
    monkeypatch.setattr(start.venv, "create", create)
    monkeypatch.setattr(start, "_pip", pip)
    return pip


def test_the_gpu_build_replaces_the_other_once(pip):
    for cuda in (None, "cuda12", None, "cuda12"):
        start.prepare(".venv", cuda=cuda)
    assert pip.calls == [*CPU_BUILD, ("uninstall", "onnxruntime"), ("install", CUDA12)]


def test_another_card_gets_a_fresh_environment(pip):
    for cuda in ("cuda12", "cuda13", "cuda13"):
        start.prepare(".venv", cuda=cuda)
    assert pip.calls[3:] == [*CPU_BUILD, ("uninstall", "onnxruntime"), ("install", CUDA13)]


def test_a_changed_lock_file_is_installed(pip, tmp_path):
    start.prepare(".venv")
    (tmp_path / "constraints.txt").write_text("flask==3.1.0")
    start.prepare(".venv")
    assert pip.calls == CPU_BUILD * 2


def test_a_failed_gpu_build_leaves_the_cpu_one(pip):
    pip.failing = CUDA13
    for _ in range(2):
        start.prepare(".venv", cuda="cuda13")
    assert pip.calls[-1] == ("install", "onnxruntime")
    assert pip.calls.count(("install", CUDA13)) == 1


@pytest.mark.parametrize(
    ("card", "arguments", "build", "said"),
    [
        (Card(581, (8, 9)), [], "cuda13", ""),
        (Card(581, (6, 1)), [], "cuda12", ""),
        (Card(581, (8, 9)), ["--device=cpu"], None, ""),
        (None, [], None, ""),
        (Card(516, (8, 6)), [], None, "driver (516) is too old"),
        (Card(581, (5, 0)), [], None, "No CUDA build runs"),
    ],
)
def test_the_driver_is_asked_before_any_download(monkeypatch, capsys, card, arguments, build, said):
    monkeypatch.setattr(cards, "find_card", lambda: card)
    assert start.choose_cuda(arguments) == build
    output = capsys.readouterr()
    assert said in output.err
    assert (bool(output.err), output.out) == (bool(said), "")


@pytest.fixture
def too_new(monkeypatch, tmp_path):
    """This process plays a Python without wheels. Gives the only folder on PATH."""
    monkeypatch.setattr(start.sysconfig, "get_python_version", lambda: "3.15")
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


@linux_only
def test_a_python_without_wheels_hands_over_to_one_that_works(too_new, monkeypatch):
    (too_new / "python3.14").write_text("#!/bin/sh\nexit 127\n")
    (too_new / "python3.14").chmod(0o755)
    (too_new / "python3.12").symlink_to(sys.executable)
    (too_new / "again.py").write_text("import sys; sys.exit(int(sys.argv[1]))")
    monkeypatch.setattr(sys, "argv", [str(too_new / "again.py"), "7"])
    with pytest.raises(SystemExit, match=r"^7$"):
        start.ensure_support()


def test_with_no_other_python_it_says_which_to_get(too_new):
    with pytest.raises(SystemExit, match=r"(?s)请安装 Python 3\.14.*Install the standard Python 3\.14"):
        start.ensure_support()


@pytest.mark.parametrize(
    ("kernel", "release", "python", "said"),
    [
        ("RELEASE_X86_64", "24.1.0", "x86_64", "Apple silicon .M1"),
        ("RELEASE_ARM64_T8103", "22.6.0", "arm64", "macOS 14"),
        ("RELEASE_ARM64_T8103", "23.0.0", "x86_64", "universal2"),
        ("RELEASE_ARM64_T8103", "23.0.0", "arm64", None),
    ],
)
def test_a_mac_needs_apple_silicon_and_macos_14(monkeypatch, kernel, release, python, said):
    start.python_suits()  # Has sysconfig read the real system.
    monkeypatch.setattr(start, "_find_python", lambda: None)
    monkeypatch.setattr(sys, "platform", "darwin")
    for name, answer in {"version": kernel, "release": release, "machine": python}.items():
        monkeypatch.setattr(start.platform, name, lambda answer=answer: answer)
    if said:
        with pytest.raises(SystemExit, match=said):
            start.ensure_support()
    else:
        start.ensure_support()


@linux_only
@pytest.mark.parametrize("library", [("glibc", "2.17"), ("", "")])
def test_a_linux_without_wheels_is_named(monkeypatch, library):
    monkeypatch.setattr(start.platform, "libc_ver", lambda: library)
    with pytest.raises(SystemExit, match=r"glibc 2\.28"):
        start.ensure_support()
