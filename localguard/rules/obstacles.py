"""Why a rule that matches a line may not hide it, and what would put that right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from localguard.core.categories import GENTLE, OFF
from localguard.core.item import Item, Kind
from localguard.core.settings import Settings
from localguard.core.verdict import Finding
from localguard.rules.senders import is_from

# In the shape of the API: a `reason`, and as `fix` the change of settings that removes it.
Obstacle = dict[str, Any]

_FINDING = Finding("rule", GENTLE, "rule")


@dataclass(frozen=True)
class Page:
    """The viewer's settings, and the page on which they are to apply."""

    settings: Settings
    uploader: str | None = None
    series: str | None = None
    viewer: str | None = None

    def is_own(self, item: Item) -> bool:
        return self.viewer is not None and is_from(item, self.viewer)

    def rule_hides(self, item: Item, *, is_allowed: bool) -> bool:
        """Whether the line goes if a block rule matches it."""
        on_page = self.settings.on_page(self.uploader, self.series)
        return not is_allowed and not self.is_own(item) and on_page.hides(_FINDING)

    def obstacles(self, kinds: Iterable[Kind]) -> Iterator[Obstacle]:
        """All that must change in the settings before rules hide lines of these kinds."""
        settings = self.settings
        if not settings.enabled:
            yield {"reason": "paused", "fix": {"enabled": True}}
        overrides = {(each.scope, each.id): each for each in settings.overrides if "rule" in each.levels}
        own = overrides.get(("series", self.series or "")) or overrides.get(("uploader", self.uploader or ""))
        if own:
            if own.levels["rule"] == OFF:
                fixed = {**own.model_dump(), "levels": {**own.levels, "rule": GENTLE}}
                yield _rules_off(own.scope, {"overrides": [fixed]}) | {"name": own.name}
            return
        if settings.levels["rule"] == OFF:
            yield _rules_off("general", {"levels": {"rule": GENTLE}})
        for kind in kinds:
            if settings.surfaces[kind].get("rule") == OFF:
                yield _rules_off("surface", {"surfaces": {kind: {"rule": None}}}) | {"kind": kind}


def _rules_off(scope: str, fix: dict[str, Any]) -> Obstacle:
    return {"reason": "rules_off", "scope": scope, "fix": fix}
