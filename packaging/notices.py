"""Writes the notices for what a bundle really holds, from the build environment's own records."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from localguard.core.resources import MODELS

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.IGNORECASE)
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")

# A heading and its text.
_Notice = tuple[str, str]
_VISUAL_CPP = (
    "The Microsoft Visual C++ runtime",
    "msvcp140*.dll and vcruntime140*.dll are Microsoft's, passed on as Visual Studio's Distributable Code.",
)


def third_party_notices(contents: Iterable[tuple[str, str, str]]) -> str:
    """`contents` is PyInstaller's table: each file's place in the bundle, its source and its kind."""
    entries = [(Path(place), Path(source), kind) for place, source, kind in contents if kind != "SYMLINK"]
    binaries = {source for _, source, kind in entries if kind == "BINARY"}
    notices = [
        _python(),
        *map(_of_distribution, _distributions({place for place, _, _ in entries})),
        *(_of_system_libraries(binaries) if sys.platform == "linux" else ()),
        *([_VISUAL_CPP] if sys.platform == "win32" else ()),
        *((f"Model card: {card.parent.name}", _read(card)) for card in sorted(MODELS.glob("*/README.md"))),
    ]
    contents_list = "".join(f"- {heading}\n" for heading, _ in notices)
    sections = (f"{'=' * 79}\n{heading}\n{'=' * 79}\n\n{text.strip()}\n" for heading, text in notices)
    return "\n".join([f"This copy of LocalGuard holds:\n\n{contents_list}", *sections])


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _python() -> _Notice:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for licence in Path(folder).glob("LICENSE*.txt"):
            return f"Python {platform.python_version()}", _read(licence)
    sys.exit("This Python has no LICENSE.txt, so it cannot be passed on. Build with another.")


def _distributions(places: set[Path]) -> Iterator[metadata.Distribution]:
    """A file has the same place in the bundle as in site-packages, but a module is compiled."""
    places = places | {place.with_suffix(".py") for place in places if place.suffix == ".pyc"}
    for distribution in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        is_bundled = not places.isdisjoint(map(Path, distribution.files or ()))
        # The programs themselves are PyInstaller's bootloader.
        if (is_bundled and distribution.name != "localguard") or distribution.name == "pyinstaller":
            yield distribution


def _of_distribution(distribution: metadata.Distribution) -> _Notice:
    about = distribution.metadata
    classified = [
        line.rpartition(" :: ")[2] for line in about.get_all("Classifier", []) if "License ::" in line
    ]
    # Some put the whole text in this field.
    named = [name for name in about.get_all("License", []) if "\n" not in name]
    stated = [*about.get_all("License-Expression", []), *named, *classified]
    files = [file for file in distribution.files or () if _LICENCE_FILE.match(file.name)]
    if not stated and not files:
        sys.exit(f"{distribution.name} states no licence, so it cannot be passed on.")
    links = [*about.get_all("Home-page", []), *about.get_all("Project-URL", [])]
    texts = [f"--- {file} ---\n\n{_read(Path(file.locate()))}" for file in files]
    terms = stated[0] if stated else "see its text"
    return f"{distribution.name} {distribution.version} ({terms})", "\n\n".join(["\n".join(links), *texts])


def _of_system_libraries(binaries: set[Path]) -> Iterator[_Notice]:
    """Those that Python's own modules link to."""
    system = [file.resolve() for file in binaries if file.resolve().is_relative_to("/usr/lib")]
    texts = {
        package: _read(Path("/usr/share/doc", package, "copyright"))
        for package in sorted(set(map(_owner, system)))
    }
    yield from ((f"{package}, a system library", text) for package, text in texts.items())
    for path in sorted({Path(name).resolve() for name in _COMMON_LICENCE.findall("\n".join(texts.values()))}):
        if path.exists():
            yield f"{path}, which a system library's notice refers to", _read(path)


def _owner(library: Path) -> str:
    # dpkg may know the file under /lib, which is a link to /usr/lib.
    pattern = f"*/{library.relative_to('/usr')}"
    return subprocess.check_output(["dpkg-query", "--search", pattern], text=True).partition(":")[0]
