"""The installer for one user of Windows."""

import os
import shutil
import subprocess
from pathlib import Path

from signing import SIGN_COMMAND, sign

from localguard import __version__
from localguard.system.programs import icon_file

SCRIPT = Path(__file__).resolve().parent / "windows" / "localguard.nsi"
# What ONNX Runtime links to. A new Windows has none of them.
VISUAL_CPP = ("msvcp140.dll", "msvcp140_1.dll", "vcruntime140.dll", "vcruntime140_1.dll")


def build(bundle: Path, stem: str, *, quick: bool) -> list[Path]:
    # It comes with pystray, which Linux does without.
    from PIL import Image

    _bring_visual_cpp(bundle / "_internal")
    for program in bundle.glob("*.exe"):
        sign(program)
    installer, icon = Path(f"{stem}-setup.exe"), bundle.with_suffix(".ico")
    Image.open(icon_file()).save(icon)
    values = {"VERSION": __version__, "BUNDLE": bundle, "OUT": installer, "ICON": icon}
    switches = [*(["QUICK"] if quick else []), *(["SIGN"] if SIGN_COMMAND else [])]
    defines = [
        f"-D{define}" for define in [*(f"{name}={value}" for name, value in values.items()), *switches]
    ]
    # Its own installer does not put it on PATH.
    makensis = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    subprocess.run([makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, str(SCRIPT)], check=True)
    return [installer]


def _bring_visual_cpp(libraries: Path) -> None:
    """The system's own: PyInstaller takes the first on PATH, and one older than 14.40 breaks ONNX Runtime."""
    system = Path(os.environ["SYSTEMROOT"], "System32")
    collected = [file for name in ("msvcp140*.dll", "vcruntime140*.dll") for file in libraries.rglob(name)]
    # Others are a wheel's own copies, under names of their own.
    replaced = [file for file in collected if (system / file.name).exists()]
    for file in {*replaced, *(libraries / name for name in VISUAL_CPP)}:
        shutil.copyfile(system / file.name, file)
