"""Checks that a tag names the version, and writes the repository's address where the product reads it."""

import argparse
import json
import runpy
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
MANIFEST = CHECKOUT / "extension" / "manifest.json"


def prepare(repository: str, tag: str) -> None:
    manifest = json.loads(MANIFEST.read_bytes())
    version = runpy.run_path(str(CHECKOUT / "localguard" / "__init__.py"))["__version__"]
    if tag and {version, manifest["version"]} != {tag.removeprefix("v")}:
        sys.exit(f"The tag is {tag}, but the package is {version} and the extension {manifest['version']}.")
    MANIFEST.write_bytes(json.dumps(manifest | {"homepage_url": repository}, indent=2).encode() + b"\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", help="the URL of its page on GitHub")
    parser.add_argument("tag", nargs="?", default="")
    prepare(**vars(parser.parse_args()))
