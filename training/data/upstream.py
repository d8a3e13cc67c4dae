"""Fetches research sets at their pinned commits, or finds them in a mirror, and checks their hashes."""

import csv
import hashlib
import io
import json
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from localguard.core.errors import BadInputError
from localguard.storage.files import write_atomically


def _committed_pins() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("pins.json").read_bytes())


@dataclass(frozen=True)
class Upstream:
    """Both folders are laid out as `<owner>/<repository>/<path>`."""

    downloads: Path
    mirror: Path | None = None
    server: str = "https://raw.githubusercontent.com"
    pins: Mapping[str, Any] = field(default_factory=_committed_pins)

    def read(self, name: str, path: str) -> str:
        pin = self.pins[name]
        relative = Path(pin["repository"], path)
        for folder in filter(None, (self.mirror, self.downloads)):
            if (local := folder / relative).exists():
                return _checked(local.read_bytes(), pin["sha256"][path], str(local))

        url = f"{self.server}/{pin['repository']}/{pin['commit']}/{quote(path)}"
        try:
            with urllib.request.urlopen(url, timeout=60) as reply:
                content = reply.read()
        except OSError as error:
            raise BadInputError(
                f"Could not download {url} ({error}). A mirror can stand in: --data."
            ) from None
        text = _checked(content, pin["sha256"][path], url)
        (self.downloads / relative).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.downloads / relative, content)
        return text

    def table(self, name: str, path: str) -> Iterator[dict[str, str]]:
        return csv.DictReader(io.StringIO(self.read(name, path), newline=""))


def _checked(content: bytes, sha256: str, origin: str) -> str:
    if hashlib.sha256(content).hexdigest() != sha256:
        raise BadInputError(f"{origin} is not the pinned file: its SHA-256 should be {sha256}.")
    return content.decode("utf-8-sig")
