"""The installer for one user of Windows."""

import shutil
import subprocess
from pathlib import Path

from signing import SIGN_COMMAND, sign

from localguard import __version__
from localguard.system.programs import icon_file

SCRIPT = Path(__file__).resolve().parent / "windows" / "localguard.nsi"


def build(bundle: Path, stem: str, *, quick: bool) -> list[Path]:
    # It comes with pystray, which Linux does without.
    from PIL import Image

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
