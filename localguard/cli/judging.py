"""What `check` and `filter` share: their options, and one file's verdicts with their progress and sum."""

import functools
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
from tqdm import tqdm

from localguard.cli.choices import chosen_settings, saved_rules, settings_options
from localguard.cli.language import term
from localguard.cli.models import model_options
from localguard.cli.parts import judge_in_parts
from localguard.cli.terminal import printable, unguarded, warn
from localguard.core.context import NO_CONTEXT, Context
from localguard.core.errors import BadInputError, ModelError
from localguard.core.item import BadItem, Item
from localguard.core.messages import Message
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.formats.records import Record
from localguard.formats.source import Source
from localguard.pipeline import Pipeline
from localguard.rules.ruleset import RuleSet


class Judge(NamedTuple):
    pipeline: Pipeline
    settings: Settings
    rules: RuleSet
    context: Context = NO_CONTEXT

    def verdicts(self, items: Sequence[Item | BadItem]) -> list[Verdict]:
        return self.pipeline.judge(items, self.settings, self.context, rules=self.rules)

    def reasons(self, verdict: Verdict) -> list[str]:
        if isinstance(item := verdict.item, BadItem):
            return []
        policy = Policy(self.settings, self.context)
        return list({each.category: None for each in verdict.findings if policy.hides([each], item.kind)})

    def check_models(self) -> None:
        """Raises if a model that was needed did not load, so that lines may have been missed."""
        for slot in self.pipeline.models.slots:
            if slot.problem and any(map(self.settings.levels.get, slot.categories or ("abuse",))):
                raise ModelError(
                    Message(
                        "The {name} model is damaged or missing, so the job was not done.",
                        name=slot.folder.name,
                    )
                )


def judging_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives `command` the arguments `judge` and `column`."""

    @click.option(
        "--column", metavar="NAME", help="A table's text column, by its heading or by its number from 1."
    )
    @click.option("--title", metavar="TEXT", help="The video's or post's title, for lines that have none.")
    @click.option("--merge", is_flag=True, help="Merge copies of a danmaku into one, with their count.")
    @settings_options
    @model_options
    @functools.wraps(command)
    def with_judge(
        pipeline: Pipeline,
        only: list[str] | None,
        level: int | None,
        protect: Sequence[str],
        title: str | None,
        merge: bool,
        **arguments: Any,
    ) -> None:
        settings, context = (
            chosen_settings(only, level, protect, merge),
            Context(title=title or "", merge=merge),
        )
        command(judge=Judge(pipeline, settings, saved_rules(), context), **arguments)

    return with_judge


class Tally:
    """One file's verdicts, with their progress and their sum."""

    def __init__(self, judge: Judge, source: Source, number: int, files: int) -> None:
        self._judge, self._source = judge, source
        self._label = printable(Path(source.name).name + (f" ({number}/{files})" if files > 1 else ""))
        self._items = self._hidden = self._bad = 0
        self._categories: Counter[str] = Counter()

    def verdicts(self, *, naming_bad_items: bool = True) -> Iterator[tuple[Record, Verdict]]:
        size, stderr = self._source.format.content.size, unguarded(sys.stderr)
        # With `disable=None`, only a terminal gets the bar.
        with tqdm(
            desc=self._label, total=size, unit="B", unit_scale=True, leave=False, disable=None, file=stderr
        ) as bar:
            for part in judge_in_parts(
                self._source.records(), self._judge.verdicts, overlap=not self._judge.context.merge
            ):
                # The caller may print.
                bar.clear()
                for record, verdict in part:
                    self._count(verdict)
                    if naming_bad_items and isinstance(record.item, BadItem):
                        warn(Message("{name}: {cause}", name=self._source.name, cause=record.item.error))
                    yield record, verdict
                if part:
                    bar.update(part[-1][0].byte_range[1] - bar.n)
                    bar.refresh()
                # Or two parts would be held at once.
                part.clear()

    def check_any_was_read(self) -> None:
        if self._bad and self._bad == self._items:
            raise BadInputError(Message("{name}: none of its items could be read.", name=self._source.name))

    def summary(self) -> str:
        said = Message(
            "{name}: {hidden} of {items} hidden",
            name=self._source.name,
            hidden=self._hidden,
            items=self._items,
        )
        if self._categories:
            detail = ", ".join(f"{term(name)} {count}" for name, count in self._categories.most_common())
            said = Message("{text} ({detail})", text=said, detail=detail)
        return Message("{summary}; {count} not read", summary=said, count=self._bad) if self._bad else said

    def _count(self, verdict: Verdict) -> None:
        self._items += 1
        self._bad += isinstance(verdict.item, BadItem)
        if verdict.hide:
            self._hidden += 1
            self._categories.update(self._judge.reasons(verdict))
