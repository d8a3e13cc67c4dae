"""The app, in a disk image."""

import shutil
import subprocess
import tempfile
from pathlib import Path

UNINSTALLER = Path(__file__).resolve().parent / "macos" / "Uninstall.command"


def build(bundle: Path, stem: str, *, quick: bool) -> list[Path]:
    image, app = Path(f"{stem}.dmg"), bundle.with_suffix(".app")
    with tempfile.TemporaryDirectory() as folder:
        # It keeps the links and attributes that the signature covers.
        subprocess.run(["ditto", app, Path(folder, app.name)], check=True)
        Path(folder, "Applications").symlink_to("/Applications")
        shutil.copytree(bundle / "_internal" / "notices", Path(folder, "Licences"))
        shutil.copy(UNINSTALLER, folder)
        contents = ["-volname", "LocalGuard", "-fs", "HFS+", "-srcfolder", folder]
        subprocess.run(
            ["hdiutil", "create", "-ov", *contents, "-format", "UDZO" if quick else "ULMO", image], check=True
        )
    return [image]
