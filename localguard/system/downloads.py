"""Where viewers download LocalGuard."""

import json

from localguard.core.resources import extension_folder


def download_page() -> str | None:
    """Only a release knows: its workflow writes the repository's address into the extension's manifest."""
    homepage = json.loads((extension_folder() / "manifest.json").read_bytes()).get("homepage_url")
    return f"{homepage}/releases/latest" if homepage else None
