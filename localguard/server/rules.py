"""The routes for the viewer's rules."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import BaseModel, ConfigDict, FailFast, StrictBool, StrictInt

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item, parse_item
from localguard.core.limits import check_draft_count, check_item_count, check_rule_count
from localguard.core.rule import SURFACES, Action, Rule, Skipped, Surfaces
from localguard.rules.blocklist import Format, count_regex_like_words, read_blocklist, write_blocklist
from localguard.rules.drafts import parse_draft, sort_out
from localguard.rules.effect import effect_on
from localguard.rules.obstacles import Page
from localguard.rules.preview import preview
from localguard.rules.saved import SavedRules
from localguard.rules.suggestions import suggest_words
from localguard.server.context import ContextFields
from localguard.server.replies import Refusal, read_body, validated
from localguard.storage.store import Store

_PREVIEW_SECONDS = 8


class _Drafts(BaseModel):
    rules: list[Any]

    def parsed(self) -> list[Rule | Skipped]:
        check_draft_count(self.rules)
        return [parse_draft(fields) for fields in self.rules]


class _Lines(BaseModel):
    items: list[Any] = []
    context: ContextFields | None = None

    def good_items(self) -> list[Item]:
        check_item_count(len(self.items))
        return [item for item in map(parse_item, self.items) if isinstance(item, Item)]


class _Trial(_Drafts, _Lines):
    items: list[Any]


class _Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool | None = None
    surfaces: Surfaces | None = None
    action: Action | None = None


class _ChangeOfOne(_Change):
    id: StrictInt


class _Addition(_Drafts):
    changes: Annotated[list[_ChangeOfOne], FailFast()] = []
    # The line that the first rule is made for.
    item: dict[str, Any] | None = None
    context: ContextFields | None = None


class _Removal(BaseModel):
    ids: Annotated[list[StrictInt], FailFast()]


class _ReadQuery(BaseModel):
    flash: bool = False


class _Export(BaseModel):
    format: Format = "json"


def rule_routes(store: Store, saved_rules: SavedRules) -> Blueprint:
    routes = Blueprint("rules", __name__, url_prefix="/v1/rules")

    def with_revision(**fields: Any) -> dict[str, Any]:
        return {**fields, "revision": store.settings()[1]}

    def page_of(context: ContextFields | None) -> Page:
        return Page(store.settings()[0], (context or ContextFields()).parsed())

    def previewed(drafts: Sequence[Rule | Skipped], lines: _Lines) -> dict[str, Any]:
        items, page = lines.good_items(), page_of(lines.context)
        result = preview(drafts, items, page, saved_rules.in_force(), time.monotonic() + _PREVIEW_SECONDS)
        surfaces = {
            kind
            for each in drafts
            if isinstance(each, Rule) and each.action == "block"
            for kind in each.surfaces
        }
        obstacles = page.obstacles(kind for kind in SURFACES if kind in surfaces) if surfaces else ()
        return {**asdict(result), "obstacles": list(obstacles)}

    @routes.get("")
    def show() -> dict[str, Any]:
        rules, revision = saved_rules.rules()
        return {"rules": _rules(rules), "revision": revision}

    @routes.post("")
    def add() -> dict[str, Any]:
        body = read_body(_Addition)
        item = None if body.item is None else parse_item(body.item)
        if isinstance(item, BadItem):
            raise BadInputError(f"item: {item.error}")
        drafts, refused = sort_out(body.parsed())
        changes = {each.id: each.model_dump(exclude={"id"}, exclude_none=True) for each in body.changes}
        added, skipped, replaced, previous = saved_rules.add(drafts, changes)
        answer = with_revision(
            added=_rules(added), skipped=_skips(refused + skipped), replaced=_rules(replaced)
        )
        if previous:
            answer["previous"] = _rules(previous)
        if item and drafts:
            in_force = [rule for rule in saved_rules.rules()[0] if rule.enabled]
            deadline = time.monotonic() + _PREVIEW_SECONDS
            answer["effect"] = effect_on(
                item, drafts[0].action, in_force, page_of(body.context), deadline
            )._asdict()
        return answer

    @routes.post("/review")
    def review() -> dict[str, Any]:
        drafts, refused = sort_out(read_body(_Drafts).parsed())
        new, saved, repeated = saved_rules.review(drafts)
        return with_revision(new=_rules(new), saved=_rules(saved), skipped=_skips(refused + repeated))

    @routes.patch("/<int:rule_id>")
    def change(rule_id: int) -> dict[str, Any]:
        rule = saved_rules.change(rule_id, **read_body(_Change).model_dump(exclude_none=True))
        if rule is None:
            raise Refusal(404, "no_such_rule", "No rule has this id. It may have been removed.")
        return with_revision(rule=rule.as_json())

    @routes.post("/remove")
    def remove() -> dict[str, Any]:
        return with_revision(removed=_rules(saved_rules.remove(read_body(_Removal).ids)))

    @routes.post("/read")
    def read() -> dict[str, Any]:
        flash = validated(_ReadQuery, request.args.to_dict()).flash
        drafts, skipped = sort_out(read_blocklist(request.get_data(cache=False), words_are_regexes=flash))
        return {
            "rules": _rules(drafts),
            "skipped": _skips(skipped),
            "regex_like_words": count_regex_like_words(drafts),
        }

    @routes.get("/export")
    def export() -> dict[str, Any]:
        content, skipped = write_blocklist(
            saved_rules.rules()[0], validated(_Export, request.args.to_dict()).format
        )
        return {"content": content, "skipped": _skips(skipped)}

    @routes.post("/preview")
    def try_out() -> dict[str, Any]:
        trial = read_body(_Trial)
        check_item_count(len(trial.items))
        drafts = trial.parsed()
        check_rule_count(0, sum(isinstance(draft, Rule) and draft.type == "regex" for draft in drafts))
        return previewed(drafts, trial)

    @routes.post("/suggestions")
    def suggest() -> dict[str, Any]:
        lines = read_body(_Lines)
        suggestions = suggest_words(saved_rules.rules()[0])
        offered = [{"rule": draft.as_json(), "examples": _rules(examples)} for draft, examples in suggestions]
        return {"suggestions": offered, "preview": previewed([each.draft for each in suggestions], lines)}

    return routes


def _rules(rules: Iterable[Rule]) -> list[dict[str, Any]]:
    return [rule.as_json() for rule in rules]


def _skips(skipped: Iterable[Skipped]) -> list[dict[str, str]]:
    return [entry.as_json() for entry in skipped]
