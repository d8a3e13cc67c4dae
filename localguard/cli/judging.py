"""The commands that judge files, without a daemon."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from localguard.categories import BALANCED, DEFAULT_LEVELS, OFF, STRICT
from localguard.cli.terminal import printable, read_input, write_output
from localguard.errors import BadInputError
from localguard.formats.reading import file_items, file_records, read_file
from localguard.formats.records import cut
from localguard.item import BadItem
from localguard.pipeline import Pipeline
from localguard.rules.book import RuleBook
from localguard.rules.rule import Rule
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.settings import ProtectedName
from localguard.store import Store, data_folder
from localguard.text import normalise
from localguard.verdict import Settings, Verdict


def _categories(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> list[str] | None:
    names = [name for value in values for name in re.findall(r"[^\s,，、]+", value.lower())]
    if values and not (names and set(names) <= DEFAULT_LEVELS.keys()):
        raise click.BadParameter(f"{','.join(values)!r}: choose from {', '.join(DEFAULT_LEVELS)}.")
    return names or None


def _names(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> Sequence[str]:
    if not all(map(normalise, values)):
        raise click.BadParameter("a name cannot be blank.")
    return values


def _settings_options(command: Callable[..., None]) -> Callable[..., None]:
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


def _settings(only: list[str] | None, level: int | None, protect: Sequence[str]) -> Settings:
    """The viewer's levels with the options on top. The popup's master switch pauses only the browser."""
    store = Store(data_folder())
    saved = store.settings()[0] if store.path.exists() else Settings()
    switched_on = only or [
        name for name, own in saved.levels.items() if own or (protect and name == "negativity")
    ]
    return Settings(
        levels={name: (saved.levels[name] or BALANCED) if level is None else level for name in switched_on},
        names=(*saved.names, *(ProtectedName.model_construct(name=name) for name in protect)),
    )


def _rules() -> RuleSet:
    store = Store(data_folder())
    return RuleBook(store, _report_runaway).in_force() if store.path.exists() else NO_RULES


def _report_runaway(rule: Rule) -> None:
    click.echo(printable(f"Rule {rule.id} is too slow, and is now switched off: {rule.pattern}"), err=True)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE…")
@click.option("--json", "as_json", is_flag=True, help="Print one verdict a line, for every item.")
@_settings_options
def check(
    files: Sequence[str], as_json: bool, only: list[str] | None, level: int | None, protect: Sequence[str]
) -> None:
    """List what would be hidden in each file.

    A file is danmaku XML, a protobuf segment (.so, .pb), JSON Lines of items (.jsonl), or text with one
    item a line; - is standard input.
    """
    settings, pipeline = _settings(only, level, protect), Pipeline()
    for name in files:
        verdicts = pipeline.judge(file_items(read_input(name), name), settings, rules=_rules())
        for verdict in verdicts:
            if as_json:
                print(printable(json.dumps(verdict.as_json(), ensure_ascii=False)))
            elif isinstance(verdict.item, BadItem):
                click.echo(printable(f"{name}: {verdict.item.error}"), err=True)
            elif verdict.hide:
                categories = ",".join(_reasons(verdict, settings))
                print(printable(f"{_clock(verdict.item.time)}{categories:<8} {verdict.item.text}"))
        if not as_json:
            print(_summary(name, verdicts, settings))


@click.command("filter")
@click.argument("source", metavar="IN", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", required=True, metavar="OUT", type=click.Path(path_type=Path), help="May be IN itself."
)
@_settings_options
def filter_file(
    source: Path, output: Path, only: list[str] | None, level: int | None, protect: Sequence[str]
) -> None:
    """Copy danmaku XML or a segment without the hidden items."""
    settings, data = _settings(only, level, protect), read_file(source)
    records = file_records(data, str(source))
    if records is None:
        raise BadInputError(f"{source}: filter takes danmaku XML or a protobuf segment (.so, .pb).")
    verdicts = Pipeline().judge([record.item for record in records], settings, rules=_rules())
    hidden = (record.place for record, verdict in zip(records, verdicts, strict=True) if verdict.hide)
    write_output(output, cut(data, hidden))
    click.echo(_summary(str(source), verdicts, settings), err=True)


def _summary(name: str, verdicts: Sequence[Verdict], settings: Settings) -> str:
    hidden = [verdict for verdict in verdicts if verdict.hide]
    counts = Counter(category for verdict in hidden for category in _reasons(verdict, settings))
    detail = ", ".join(f"{category} {count}" for category, count in counts.most_common())
    return printable(f"{name}: {len(hidden)} of {len(verdicts)} hidden" + (f" ({detail})" if detail else ""))


def _reasons(verdict: Verdict, settings: Settings) -> list[str]:
    return list(dict.fromkeys(finding.category for finding in verdict.findings if settings.hides(finding)))


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{:3}:{:02}  ".format(*divmod(int(max(seconds, 0)), 60))
