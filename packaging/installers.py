"""The part of build.py that runs inside the fresh environment: the bundle, and then its installers."""

import platform
import shutil
import sys
from pathlib import Path

import click
import for_linux
import for_macos
import for_windows
import PyInstaller.__main__
from signing import sign

from localguard import __version__

HERE = Path(__file__).resolve().parent
LARGEST_MEGABYTES = 110
# GitHub attaches no larger file to a release.
LARGEST_MEGABYTES_WITH_CUDA = 2147


@click.command()
@click.argument("work", type=Path)
@click.argument("out", type=Path)
@click.option("--cuda", default="")
@click.option("--quick", is_flag=True)
def main(work: Path, out: Path, cuda: str, quick: bool) -> None:
    folders = ["--workpath", str(work / "pyinstaller"), "--distpath", str(work / "bundle")]
    PyInstaller.__main__.run(
        [str(HERE / "localguard.spec"), *folders, "--noconfirm", "--clean", "--log-level=WARN"]
    )
    bundle = work / "bundle" / "LocalGuard"
    # PyInstaller keeps all data in _internal, where nobody would look for these.
    for notice in (bundle / "_internal" / "notices").iterdir():
        shutil.copy(notice, bundle)

    out.mkdir(parents=True, exist_ok=True)
    stem = f"{out / 'localguard'}-{__version__}{cuda and f'-cuda{cuda}'}-{platform.machine().lower()}"
    largest = LARGEST_MEGABYTES_WITH_CUDA if cuda else LARGEST_MEGABYTES
    system = {"linux": for_linux, "win32": for_windows, "darwin": for_macos}[sys.platform]
    for installer in system.build(bundle, stem, quick=quick):
        sign(installer)
        megabytes = installer.stat().st_size / 1e6
        print(f"{installer}: {megabytes:.1f} MB")
        if megabytes > largest and not (cuda and quick):
            sys.exit(f"That is more than {largest} MB.")


if __name__ == "__main__":
    main()
