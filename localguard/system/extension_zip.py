"""Packs the extension into one archive, as a browser's store takes it."""

import json
from io import BytesIO
from typing import Literal
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from localguard.core.resources import extension_folder

Browser = Literal["chrome", "edge", "firefox"]

_UNIX, _READABLE_FILE = 3, 0o100644 << 16


def zipped(browser: Browser) -> bytes:
    """The same files give the same bytes, whatever their dates, modes and order on the disk."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in sorted(_files(browser).items()):
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE
            archive.writestr(entry, data, ZIP_DEFLATED)
    return content.getvalue()


def _files(browser: Browser) -> dict[str, bytes]:
    folder = extension_folder()
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        # Without what file managers and editors leave behind.
        for suffix in ("css", "html", "js", "json", "png", "svg")
        for path in folder.rglob(f"[!.]*.{suffix}")
    }
    # Firefox has a manifest of its own: Chromium lists its `background.scripts` as an error.
    for_firefox = json.loads(files.pop("manifest.firefox.json"))
    # A store gives the extension its id, and refuses a key.
    changes = {"key": None} | (for_firefox if browser == "firefox" else {})
    merged = json.loads(files["manifest.json"]) | changes
    manifest = {key: value for key, value in merged.items() if value is not None}
    return files | {"manifest.json": json.dumps(manifest, indent=2).encode()}
