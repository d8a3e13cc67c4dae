"""The routes for the viewer's rules."""

import time
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import BaseModel, ConfigDict, FailFast, StrictBool, StrictInt

from localguard.core.item import Item, parse_item
from localguard.core.limits import check_draft_count, check_item_count, check_rule_count
from localguard.core.rule import Action, Rule, Skipped, Surfaces
from localguard.rules.blocklist import Format, count_regex_like_words, read_blocklist, write_blocklist
from localguard.rules.book import RuleBook
from localguard.rules.drafts import parse_draft, sort_out
from localguard.rules.preview import preview
from localguard.server.replies import Refusal, read_body, validated
from localguard.storage.store import Store

_PREVIEW_SECONDS = 8


class _Drafts(BaseModel):
    rules: list[Any]

    def parsed(self) -> list[Rule | Skipped]:
        check_draft_count(self.rules)
        return [parse_draft(fields) for fields in self.rules]


class _Trial(_Drafts):
    items: list[Any]


class _Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool | None = None
    surfaces: Surfaces | None = None
    action: Action | None = None


class _Removal(BaseModel):
    ids: Annotated[list[StrictInt], FailFast()]


class _Reading(BaseModel):
    flash: bool = False


class _Export(BaseModel):
    format: Format = "json"


def rule_routes(store: Store, book: RuleBook) -> Blueprint:
    routes = Blueprint("rules", __name__, url_prefix="/v1/rules")

    def with_revision(**fields: Any) -> dict[str, Any]:
        return {**fields, "revision": store.settings()[1]}

    @routes.get("")
    def show() -> dict[str, Any]:
        rules, revision = book.rules()
        return {"rules": _rules(rules), "revision": revision}

    @routes.post("")
    def add() -> dict[str, Any]:
        drafts, refused = sort_out(read_body(_Drafts).parsed())
        added, skipped, replaced = book.add(drafts)
        return with_revision(
            added=_rules(added), skipped=_skips(refused + skipped), replaced=_rules(replaced)
        )

    @routes.patch("/<int:rule_id>")
    def change(rule_id: int) -> dict[str, Any]:
        rule = book.change(rule_id, **read_body(_Change).model_dump(exclude_none=True))
        if rule is None:
            raise Refusal(404, "no_such_rule", "No rule has this id. It may have been removed.")
        return with_revision(rule=rule.as_json())

    @routes.post("/remove")
    def remove() -> dict[str, Any]:
        return with_revision(removed=_rules(book.remove(read_body(_Removal).ids)))

    @routes.post("/read")
    def read() -> dict[str, Any]:
        flash = validated(_Reading, request.args.to_dict()).flash
        drafts, skipped = sort_out(read_blocklist(request.get_data(cache=False), words_are_regexes=flash))
        return {
            "rules": _rules(drafts),
            "skipped": _skips(skipped),
            "regex_like_words": count_regex_like_words(drafts),
        }

    @routes.get("/export")
    def export() -> dict[str, Any]:
        content, skipped = write_blocklist(book.rules()[0], validated(_Export, request.args.to_dict()).format)
        return {"content": content, "skipped": _skips(skipped)}

    @routes.post("/preview")
    def try_out() -> dict[str, Any]:
        trial = read_body(_Trial)
        check_item_count(len(trial.items))
        drafts = trial.parsed()
        check_rule_count(0, sum(isinstance(draft, Rule) and draft.type == "regex" for draft in drafts))
        items = [item for item in map(parse_item, trial.items) if isinstance(item, Item)]
        return asdict(preview(drafts, items, time.monotonic() + _PREVIEW_SECONDS))

    return routes


def _rules(rules: Iterable[Rule]) -> list[dict[str, Any]]:
    return [rule.as_json() for rule in rules]


def _skips(skipped: Iterable[Skipped]) -> list[dict[str, str]]:
    return [entry._asdict() for entry in skipped]
