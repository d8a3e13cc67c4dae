"""A viewers' shared blocklist as a baseline, matched as the player matches it."""

import re
from pathlib import Path
from xml.etree import ElementTree

import regress


class Blocklist:
    """Reads the player's XML export."""

    def __init__(self, path: Path) -> None:
        rules = [
            item.text or "" for item in ElementTree.parse(path).iter("item") if item.get("enabled") != "false"
        ]
        self.stored_bytes = path.stat().st_size
        self._words = [rule[2:].lower() for rule in rules if rule.startswith("t=") and rule[2:]]
        self._patterns = [
            pattern for rule in rules if rule.startswith("r=") and (pattern := _compile(rule[2:]))
        ]

    def hides(self, text: str) -> bool:
        lowered = text.lower()
        return any(word in lowered for word in self._words) or any(
            pattern.find(text) is not None for pattern in self._patterns
        )


def _compile(rule: str) -> regress.Regex | None:
    """The player runs JavaScript's regexes, and skips a rule that does not compile."""
    wrapped = re.fullmatch(r"/(.+)/([img]*)", rule)
    try:
        return regress.Regex(wrapped[1], wrapped[2].replace("g", "")) if wrapped else regress.Regex(rule)
    except regress.RegressError:
        return None
