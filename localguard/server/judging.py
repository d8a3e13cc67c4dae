"""The routes that judge lines."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from flask import Blueprint, Response, request
from pydantic import BaseModel, StrictStr

from localguard import __version__
from localguard.errors import BadInputError
from localguard.formats.reading import read_reply
from localguard.item import BadItem, Item, Name, parse_items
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
_VERDICTS_A_WRITE = 500
_LINE_FIELDS = ("id", "text", "kind", "time", "mode", "sender", "count")


class _Context(BaseModel):
    stream: Name | None = None
    uploader: Name | None = None
    series: Name | None = None
    viewer: Name | None = None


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
    def check() -> Response:
        body = read_body(_Check)
        check_item_count(len(body.items))
        items = parse_items(body.items)
        verdicts, common = judge(items, body.context or _Context(), _CHECK_PATIENCE)
        return _with_verdicts(common, verdicts)

    @routes.post("/segment")
    def segment() -> Response:
        context = validated(_Context, request.args.to_dict())
        records = list(islice(read_reply(request.get_data(cache=False)), REQUEST_ITEMS + 1))
        check_item_count(len(records))
        verdicts, common = judge([record.item for record in records], context, _SEGMENT_PATIENCE)
        remove = [record.place for record, verdict in zip(records, verdicts, strict=True) if verdict.hide]
        flagged = [verdict for verdict in verdicts if verdict.findings]
        return _with_verdicts({"remove": remove, "total": len(records), **common}, flagged)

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


def _with_verdicts(fields: dict[str, Any], verdicts: Sequence[Verdict]) -> Response:
    """The fields leave first, as the player waits only for its ranges. Small writes let live lines pass."""

    def parts() -> Iterator[bytes]:
        yield _json({**fields, "verdicts": []}).removesuffix(b"]}")
        for start in range(0, len(verdicts), _VERDICTS_A_WRITE):
            written = _json([verdict.as_json() for verdict in verdicts[start : start + _VERDICTS_A_WRITE]])
            yield b"," * bool(start) + written[1:-1]
        yield b"]}"

    return Response(
        parts() if len(verdicts) > _VERDICTS_A_WRITE else b"".join(parts()), mimetype="application/json"
    )


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


def _text(name: str | int | None) -> str | None:
    return None if name in (None, "") else str(name)
