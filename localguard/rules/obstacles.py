"""Why a rule that matches a line may not hide it, and what would put that right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from localguard.core.categories import GENTLE, OFF
from localguard.core.context import Context
from localguard.core.finding import Finding
from localguard.core.item import Item, Kind
from localguard.core.policy import Policy
from localguard.core.settings import Settings

# In the shape of the API: a `reason`, and as `fix` the change of settings that removes it.
Obstacle = dict[str, Any]

_FINDING = Finding("rule", GENTLE, "rule")


@dataclass(frozen=True)
class Page:
    """The viewer's settings, and the page on which they are to apply."""

    settings: Settings
    context: Context

    def is_own(self, item: Item) -> bool:
        return self._policy.is_own(item)

    def rule_hides(self, item: Item, *, is_allowed: bool) -> bool:
        """Whether the line goes if a block rule matches it."""
        return self._policy.hides([_FINDING], item.kind, spared=is_allowed or self.is_own(item))

    @cached_property
    def _policy(self) -> Policy:
        return Policy(self.settings, self.context)

    def obstacles(self, kinds: Iterable[Kind]) -> Iterator[Obstacle]:
        """All that must change in the settings before rules hide lines of these kinds."""
        settings = self.settings
        if not settings.enabled:
            yield {"reason": "paused", "fix": {"enabled": True}}
        if own := next((each for each in reversed(self._policy.overrides) if "rule" in each.levels), None):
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
