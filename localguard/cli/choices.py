"""What `check` and `filter` hide: the viewer's saved choices, with the options on top."""

import re
from collections.abc import Callable, Sequence

import click

from localguard.cli.language import term, translated
from localguard.cli.terminal import warn
from localguard.core.categories import BALANCED, DEFAULT_LEVELS, OFF, STRICT
from localguard.core.messages import Message
from localguard.core.rule import Rule
from localguard.core.settings import ProtectedName, Settings, name_key
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.rules.saved import SavedRules
from localguard.storage.store import Store
from localguard.system.folders import data_folder


def _categories(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> list[str] | None:
    # As the output calls them, too.
    by_term = {term(name): name for name in DEFAULT_LEVELS}
    names = [
        by_term.get(name, name) for value in values for name in re.findall(r"[^\s,，、]+", value.lower())
    ]
    if values and not (names and set(names) <= DEFAULT_LEVELS.keys()):
        advice = Message(
            "{given!r}: choose from {names}.", given=",".join(values), names=", ".join(DEFAULT_LEVELS)
        )
        raise click.BadParameter(translated(advice))
    return names or None


def _names(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> Sequence[str]:
    if not all(map(name_key, values)):
        raise click.BadParameter(translated(Message("a name cannot be blank.")))
    return values


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--protect",
            multiple=True,
            callback=_names,
            metavar="NAME",
            help="Hide the sniping at this name too. Repeatable.",
        ),
        click.option(
            "--level", type=click.IntRange(OFF, STRICT), help="1 gentle, 2 balanced, 3 strict; 0 is off."
        ),
        click.option(
            "--only",
            multiple=True,
            callback=_categories,
            metavar="CATEGORY,…",
            help="Switch exactly these on.",
        ),
    ):
        command = option(command)
    return command


def chosen_settings(
    only: list[str] | None, level: int | None, protect: Sequence[str], merge: bool
) -> Settings:
    """The viewer's levels with the options on top. The popup's master switch pauses only the browser."""
    store = Store(data_folder(), read_only=True)
    saved = store.settings()[0] if store.exists() else Settings()
    switched_on = only or [
        name for name, own in saved.levels.items() if own or (protect and name == "negativity")
    ]
    if merge:
        switched_on = [*switched_on, "repeat"]
    return Settings(
        levels={name: (saved.levels[name] or BALANCED) if level is None else level for name in switched_on},
        surfaces=saved.surfaces if level is None and not only else Settings().surfaces,
        min_author_level=saved.min_author_level,
        names=(*saved.names, *(ProtectedName(name=name) for name in protect)),
    )


def saved_rules() -> RuleSet:
    store = Store(data_folder(), read_only=True)
    return SavedRules(store, _report_slow_rule).in_force() if store.exists() else NO_RULES


def _report_slow_rule(rule: Rule) -> None:
    warn(
        Message(
            "Rule {id} takes too long on some lines, and skips them: {pattern}",
            id=rule.id,
            pattern=rule.pattern,
        )
    )
