"""A viewers' shared blocklist as a baseline, matched as the player matches it."""

from collections.abc import Sequence
from pathlib import Path

from localguard.core.item import Item
from localguard.rules.blocklist import read_blocklist
from localguard.rules.drafts import sort_out
from localguard.rules.ruleset import RuleSet
from training.data.corpus import Sources

_COMPARED = ("xmcp.xml", "jnxyp_Main-0.10.74-Basic.xml")


class Blocklist:
    def __init__(self, path: Path) -> None:
        self.stored_bytes = path.stat().st_size
        self._rules, _ = sort_out(read_blocklist(path.read_bytes()))

    def hides(self, texts: Sequence[str]) -> list[bool]:
        """Takes every text for a danmaku, and remembers nothing between calls."""
        return [
            bool(ruling.findings) for ruling in RuleSet(self._rules).blocks([Item(text) for text in texts])
        ]


def blocklists(sources: Sources) -> dict[str, Blocklist]:
    paths = [sources.bilibili / "blocklists" / name for name in _COMPARED] if sources.bilibili else []
    return {path.name: Blocklist(path) for path in paths if path.exists()}
