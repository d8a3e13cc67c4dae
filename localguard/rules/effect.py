"""Whether the viewer's rules now do to one line what the viewer asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from localguard.core.item import Item
from localguard.core.rule import Action, Rule
from localguard.rules.obstacles import Obstacle, Page
from localguard.rules.preview import match_all


class Effect(NamedTuple):
    applies: bool
    # Everything in the way, so that one fix does not uncover the next.
    obstacles: list[Obstacle]


def effect_on(item: Item, action: Action, rules: Sequence[Rule], page: Page, deadline: float) -> Effect:
    """`rules` are those in force."""
    matching = [rules[index] for index in match_all(rules, [item], deadline).by_item[0] or ()]
    if not any(rule.action == action for rule in matching):
        return Effect(False, [{"reason": "no_match"}])
    allowing = [rule for rule in matching if rule.action == "allow"]
    if action == "allow" or page.rule_hides(item, is_allowed=bool(allowing)):
        return Effect(True, [])
    if page.is_own(item):
        return Effect(False, [{"reason": "own"}])
    allowed = [{"reason": "allowed", "rule": rule.as_json()} for rule in allowing]
    return Effect(False, [*page.obstacles([item.kind]), *allowed])
