"""The one place that turns findings into `hide`. `extension/shared/policy.js` mirrors `Policy.hides`."""

import math
from collections.abc import Iterable, Mapping
from typing import get_args

from localguard.core.categories import GENTLE, OFF, STRICT
from localguard.core.context import NO_CONTEXT, Context
from localguard.core.finding import Finding, Line
from localguard.core.item import SCRIPT_MODES, SUBTITLE_POOL, Item, Kind
from localguard.core.senders import is_from
from localguard.core.settings import Override, Settings
from localguard.core.verdict import Verdict

# One character can curse, but it cannot sell, leer or tell a plot.
_NEED_WORDS = ("ad", "lewd", "spoiler")
_OF_THE_STREAM = ("flood", "cover")
_OF_THE_SCREEN = ("repeat", "density")
_ALWAYS_STAND = ("rule", *_OF_THE_SCREEN)
# How many different letters make a message of each category.
_MESSAGE_LETTERS = {"abuse": 2, "quarrel": 4, "lewd": 4, "ad": 8}


class Policy:
    """The viewer's settings, as they apply on one page."""

    def __init__(self, settings: Settings, context: Context = NO_CONTEXT) -> None:
        self._enabled, self._viewer = settings.enabled, context.viewer
        self._uploader, self._merges = context.uploader, context.merge and settings.enabled
        pages = (("uploader", context.uploader), ("series", context.series))
        # Those that apply here, the strongest last.
        self.overrides = [
            each for page in pages for each in settings.overrides if (each.scope, each.id) == page
        ]
        self.levels = {kind: _levels(settings, kind, self.overrides) for kind in get_args(Kind)}

    def decide(self, line: Line) -> Verdict:
        item = line.item
        own = self._viewer is not None and self.is_own(item)
        verdict = Verdict(item, False, (), line.scores, line.severity, line.is_pending, None, own)
        if findings := line.findings and self._after_pardons(line):
            verdict.findings, verdict.allowed_by = findings, line.allowed_by
            verdict.hide = self.hides(findings, item.kind, spared=own or line.allowed_by is not None)
        if merge := line.merge:
            if merge.is_copy:
                verdict.merged_into, verdict.merged_count = merge.into, merge.total
            else:
                verdict.count = merge.total
        return verdict

    def is_hidden(self, line: Line) -> bool:
        """By its findings so far. No pardon can hide a line, so most need no verdict."""
        return self.hides(line.findings, line.item.kind) and self.decide(line).hide

    def merging_level(self, category: str, kind: Kind) -> int:
        """Of `repeat` or `density`, which are looked for only where they would hide."""
        return self.levels[kind].get(category, OFF) if self._merges and kind != "comment" else OFF

    def calms(self, kind: Kind) -> bool:
        """Whether lines of this kind are merged or thinned."""
        return any(self.merging_level(category, kind) for category in _OF_THE_SCREEN)

    def is_own(self, item: Item) -> bool:
        return self._viewer is not None and is_from(item, self._viewer)

    def hides(self, findings: Iterable[Finding], kind: Kind = "danmaku", *, spared: bool = False) -> bool:
        """`spared` is for the viewer's own line, and one that an allow rule matches."""
        levels = self.levels[kind]
        if self._enabled and not spared:
            for finding in findings:
                if levels.get(finding.category, OFF) >= finding.level:
                    return True
        return False

    def _after_pardons(self, line: Line) -> tuple[Finding, ...]:
        """A pardon drops a finding or raises its level, so that the findings show it at any setting."""
        item, findings = line.item, line.findings
        if len(findings) == 1 and findings[0].category in _OF_THE_SCREEN:
            # Half of a busy video's lines.
            return findings
        if item.pinned or (item.kind == "comment" and self._uploader and is_from(item, self._uploader)):
            findings = tuple(filter(_reaches_the_uploader, findings))
        if not (line.in_crowd or line.is_subtitle or item.is_art or len(line.normalised) < 2):
            return findings
        return tuple(
            [
                finding._replace(level=STRICT)
                if line.in_crowd and finding.category == "junk" and finding.source != "lexicon"
                else finding
                for finding in findings
                if finding.category in _ALWAYS_STAND or _stands(finding, line)
            ]
        )


def _reaches_the_uploader(finding: Finding) -> bool:
    """Whether it counts against the uploader's comment, or one that they pinned."""
    return finding.category == "ad" or finding.source == "rule" or finding.rule is not None


def _levels(settings: Settings, kind: Kind, overrides: Iterable[Override]) -> Mapping[str, int]:
    """The general ones, then the surface's, the uploader's and the series'."""
    # The popup's switch turns a category off on every surface.
    surface = {
        name: level for name, level in settings.surfaces.get(kind, {}).items() if settings.levels.get(name)
    }
    levels = {**settings.levels, **surface}
    for override in overrides:
        levels.update(override.levels)
    return levels


def _stands(finding: Finding, line: Line) -> bool:
    item = line.item
    if item.mode in SCRIPT_MODES or item.pool == SUBTITLE_POOL:
        # A program, which nobody reads on the screen, or subtitles that the uploader has accepted.
        return False
    if finding.category in _NEED_WORDS and len(line.normalised) < 2:
        return False
    if (item.is_art or line.is_subtitle) and finding.category not in _OF_THE_STREAM:
        # A fragment of art or of dialogue is no message. An insult cannot hide as one, though.
        letters = len(set(filter(str.isalnum, line.normalised)))
        return finding.level == GENTLE and letters >= _MESSAGE_LETTERS.get(finding.category, math.inf)
    return True
