"""The routes that judge lines."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from flask import Blueprint, Response, request
from pydantic import BaseModel, StrictStr
from pydantic_core import PydanticSerializationError, to_json

from localguard import __version__
from localguard.core.context import Context
from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item, parse_items
from localguard.core.limits import REQUEST_ITEMS, check_item_count
from localguard.core.opinion import opinions_json
from localguard.core.verdict import Verdict
from localguard.detectors.base import Timeouts
from localguard.detectors.opinion.detector import OpinionDetector
from localguard.formats.reading import count_edits, read_reply
from localguard.formats.records import Record
from localguard.inference.memory import collector_paused, release_freed_memory
from localguard.pipeline import Pipeline
from localguard.rules.saved import SavedRules
from localguard.server.context import ContextFields
from localguard.server.kept_replies import KeptReplies
from localguard.server.recent_lines import RecentLines
from localguard.server.replies import read_body, validated
from localguard.storage.store import Store

# The player waits 1.5 seconds for a segment; the extension waits 25 for a check.
_SEGMENT_TIMEOUTS = Timeouts(transformers=0.4, regexes=0.5)
_CHECK_TIMEOUTS = Timeouts(transformers=8, regexes=8)
_HURRIED_CHECK_TIMEOUTS = Timeouts(transformers=0.03, regexes=0.5)
# A reply of fewer entries is done in time anyway.
_HURRIED_FROM = 500
# Those of the extensions that this daemon serves.
_PROTOCOLS = {"oldest": 1, "newest": 2}


class _SegmentQuery(ContextFields):
    keep: bool = False
    handle: str | None = None
    edits: bool = True


class _Check(BaseModel):
    items: list[Any]
    context: ContextFields | None = None


class _Text(BaseModel):
    text: StrictStr


def judging_routes(pipeline: Pipeline, store: Store, rules: SavedRules) -> Blueprint:
    routes = Blueprint("judging", __name__, url_prefix="/v1")
    recent, kept = RecentLines(), KeptReplies()

    def judge(
        items: Sequence[Item | BadItem], context: Context, timeouts: Timeouts, explained: bool = True
    ) -> tuple[list[Verdict], dict[str, Any]]:
        """The verdicts, and the answer's other fields."""
        # Read before the rules, so that the verdicts are never older than the revision that they name.
        settings, revision = store.settings()
        verdicts = pipeline.judge(
            items, settings, context, rules=rules.in_force(), timeouts=timeouts, explained=explained
        )
        if context.stream:
            recent.keep(context.stream, items)
        pending = list(dict.fromkeys(verdict.item.text for verdict in verdicts if verdict.is_pending))
        return verdicts, {"revision": revision} | ({"pending": pending} if pending else {})

    @routes.get("/health")
    def health() -> dict[str, Any]:
        # The models are loaded before the first request is taken.
        return {"name": "localguard", "version": __version__, "ready": True, "api": _PROTOCOLS}

    @routes.post("/check")
    def check() -> Response:
        body = read_body(_Check)
        check_item_count(len(body.items))
        context = body.context or ContextFields()
        timeouts = _HURRIED_CHECK_TIMEOUTS if context.hurry else _CHECK_TIMEOUTS
        verdicts, fields = judge(parse_items(body.items), context.parsed(), timeouts)
        return _answer(fields, verdicts)

    @routes.post("/segment")
    @collector_paused()
    def segment() -> Response:
        query = validated(_SegmentQuery, request.args.to_dict())
        reply = kept.get(query.handle) if query.handle else request.get_data(cache=False)
        records = list(islice(read_reply(reply), REQUEST_ITEMS + 1))
        check_item_count(len(records))
        is_hurried = query.hurry and len(records) >= _HURRIED_FROM
        timeouts = _hurried(len(records)) if is_hurried else _SEGMENT_TIMEOUTS
        context = replace(query.parsed(), is_reply=True)
        verdicts, fields = judge([record.item for record in records], context, timeouts, not is_hurried)
        remove = [
            record.byte_range for record, verdict in zip(records, verdicts, strict=True) if verdict.hide
        ]
        if query.keep or query.handle:
            fields |= {"handle": query.handle or kept.keep(reply), **_contents(verdicts)}
        if query.merge and query.edits:
            fields["edits"] = _edits(reply, records, verdicts)
        notable = [verdict for verdict in verdicts if verdict.findings or verdict.count > 1]
        response = _answer({"remove": remove, "total": len(records), **fields}, notable)
        response.call_on_close(release_freed_memory)
        return response

    @routes.post("/opinions")
    def opinions() -> dict[str, Any]:
        text = read_body(_Text).text
        return opinions_json(text, pipeline.detector(OpinionDetector).opinions(text))

    @routes.get("/lines")
    def lines() -> dict[str, Any]:
        if not request.args.get("stream"):
            raise BadInputError("Name the video or room: /v1/lines?stream=NAME.")
        return {"items": recent.of(request.args["stream"])}

    return routes


def _hurried(entries: int) -> Timeouts:
    """Keeps the player's wait under 150 ms for 2,000 entries."""
    return _SEGMENT_TIMEOUTS._replace(transformers=min(max(entries * 12e-6, 0.07), 0.4))


def _contents(verdicts: Sequence[Verdict]) -> dict[str, list[str]]:
    """Tells the extension which lines it need not ask about again."""
    return {
        "ids": [str(verdict.item.id) for verdict in verdicts if verdict.item.id is not None],
        "clean": list({each.item.text: None for each in verdicts if not (each.findings or each.is_pending)}),
    }


def _edits(
    reply: bytes, records: Sequence[Record], verdicts: Sequence[Verdict]
) -> list[tuple[int, int, str]]:
    """What writes the counts into the reply, for a player whose lines must be cut."""
    counts = [(record, each.count) for record, each in zip(records, verdicts, strict=True) if each.count > 1]
    return [(start, end, b64encode(new).decode()) for start, end, new in count_edits(reply, counts)]


def _answer(fields: dict[str, Any], verdicts: Sequence[Verdict]) -> Response:
    try:
        # Each verdict's objects are freed as soon as they are written.
        body = to_json({**fields, "verdicts": (verdict.as_json() for verdict in verdicts)})
    except PydanticSerializationError:
        # Half of a cut emoji has no UTF-8. The slower writer escapes it.
        body = json.dumps({**fields, "verdicts": [verdict.as_json() for verdict in verdicts]}).encode()
    return Response(body, mimetype="application/json")
