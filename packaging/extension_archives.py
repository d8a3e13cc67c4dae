"""Writes the extension's archives for the stores of Chrome, Edge and Firefox. It needs only Python."""

import argparse
import sys
from pathlib import Path
from typing import get_args

CHECKOUT = Path(__file__).resolve().parents[1]


def main() -> None:
    # Ahead of an installed LocalGuard, which would pack its own copy of the extension.
    sys.path.insert(0, str(CHECKOUT))
    from localguard import __version__
    from localguard.system.extension_zip import Browser, zipped

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=CHECKOUT / "dist", help="for the archives")
    folder = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    for browser in get_args(Browser):
        archive = folder / f"localguard-extension-{__version__}-{browser}.zip"
        archive.write_bytes(zipped(browser))
        print(archive)


if __name__ == "__main__":
    main()
