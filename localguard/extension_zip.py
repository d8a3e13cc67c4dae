"""Packs the extension into one archive for a browser."""

import json
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from localguard.runtime import extension_folder

Browser = Literal["chrome", "edge", "firefox"]


def zipped(browser: Browser) -> bytes:
    """Firefox has a manifest of its own: Chromium lists its `background.scripts` as an error."""
    folder = extension_folder()
    common, changes = folder / "manifest.json", folder / "manifest.firefox.json"
    merged = json.loads(common.read_bytes())
    if browser == "firefox":
        merged |= json.loads(changes.read_bytes())
    manifest = {key: value for key, value in merged.items() if value is not None}
    content = BytesIO()
    with ZipFile(content, "w", strict_timestamps=False) as archive:
        archive.writestr(common.name, json.dumps(manifest, indent=2))
        for path in sorted(set(folder.rglob("*")) - {common, changes}):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()
