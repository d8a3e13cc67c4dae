"""The routes that judge lines."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel, StrictStr

from localguard import __version__
from localguard.errors import BadInputError
from localguard.formats.reading import read_reply
from localguard.item import BadItem, Item, Name, parse_item
from localguard.limits import REQUEST_ITEMS, check_item_count
from localguard.opinions.opinion import opinions_json
from localguard.pipeline import Patience, Pipeline
from localguard.rules.book import RuleBook
from localguard.server.replies import read_body, validated
from localguard.store import Store
from localguard.verdict import Verdict

# The player waits 1.5 seconds for a segment; the extension waits 25 for a check.
_SEGMENT_PATIENCE = Patience(transformers=0.4, regexes=0.5)
_CHECK_PATIENCE = Patience(transformers=8, regexes=8)
# Those of the extensions that this daemon serves.
_PROTOCOLS = {"oldest": 1, "newest": 1}
_LINE_FIELDS = ("id", "text", "kind", "time", "mode", "sender", "count")


class _Context(BaseModel):
    stream: Name | None = None
    uploader: Name | None = None
    series: Name | None = None
    viewer: Name | None = None


class _SegmentQuery(_Context):
    brief: bool = False


class _Check(BaseModel):
    items: list[Any]
    context: _Context | None = None


class _Text(BaseModel):
    text: StrictStr


def judging_routes(pipeline: Pipeline, store: Store, book: RuleBook) -> Blueprint:
    routes = Blueprint("judging", __name__, url_prefix="/v1")

    def judge(
        items: Sequence[Item | BadItem], context: _Context, patience: Patience
    ) -> tuple[list[Verdict], dict[str, Any]]:
        """The verdicts, and the fields that every answer with verdicts has."""
        # Read before the rules, so that the verdicts are never older than the revision that they name.
        settings, revision = store.settings()
        verdicts = pipeline.judge(
            items,
            settings.on_page(_text(context.uploader), _text(context.series)),
            _text(context.stream),
            rules=book.in_force(),
            viewer=_text(context.viewer),
            patience=patience,
        )
        pending = list(dict.fromkeys(verdict.item.text for verdict in verdicts if verdict.is_pending))
        return verdicts, {"revision": revision} | ({"pending": pending} if pending else {})

    @routes.get("/health")
    def health() -> dict[str, Any]:
        # The models are loaded before the first request is taken.
        return {"name": "localguard", "version": __version__, "ready": True, "api": _PROTOCOLS}

    @routes.post("/check")
    def check() -> dict[str, Any]:
        body = read_body(_Check)
        check_item_count(len(body.items))
        items = [parse_item(item) for item in body.items]
        verdicts, common = judge(items, body.context or _Context(), _CHECK_PATIENCE)
        return {"verdicts": [verdict.as_json() for verdict in verdicts], **common}

    @routes.post("/segment")
    def segment() -> dict[str, Any]:
        context = validated(_SegmentQuery, request.args.to_dict())
        records = list(islice(read_reply(request.get_data(cache=False)), REQUEST_ITEMS + 1))
        check_item_count(len(records))
        verdicts, common = judge([record.item for record in records], context, _SEGMENT_PATIENCE)
        remove = [record.place for record, verdict in zip(records, verdicts, strict=True) if verdict.hide]
        if not context.brief:
            common["verdicts"] = [verdict.as_json() for verdict in verdicts if verdict.findings]
        return {"remove": remove, "total": len(records), **common}

    @routes.post("/opinions")
    def opinions() -> dict[str, Any]:
        text = read_body(_Text).text
        return opinions_json(text, pipeline.opinions(text))

    @routes.get("/lines")
    def lines() -> dict[str, Any]:
        if not request.args.get("stream"):
            raise BadInputError("Name the video or room: /v1/lines?stream=NAME.")
        items = pipeline.recent_lines(request.args["stream"])
        return {"items": [{name: getattr(item, name) for name in _LINE_FIELDS} for item in items]}

    return routes


def _text(name: str | int | None) -> str | None:
    return None if name in (None, "") else str(name)
