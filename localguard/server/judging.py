"""The routes that judge lines."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from flask import Blueprint, Response, request
from pydantic import BaseModel, StrictStr
from pydantic_core import PydanticSerializationError, to_json

from localguard import __version__
from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item, Name, parse_items
from localguard.core.limits import REQUEST_ITEMS, check_item_count
from localguard.core.opinion import opinions_json
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.formats.reading import read_reply
from localguard.inference.memory import release_freed_memory
from localguard.pipeline import Patience, Pipeline
from localguard.rules.saved import SavedRules
from localguard.server.replies import read_body, validated
from localguard.storage.store import Store

# The player waits 1.5 seconds for a segment; the extension waits 25 for a check.
_SEGMENT_PATIENCE = Patience(transformers=0.4, regexes=0.5)
_CHECK_PATIENCE = Patience(transformers=8, regexes=8)
# Those of the extensions that this daemon serves.
_PROTOCOLS = {"oldest": 1, "newest": 1}
_VERDICTS_A_WRITE = 500


class _Context(BaseModel):
    stream: Name | None = None
    uploader: Name | None = None
    series: Name | None = None
    viewer: Name | None = None


class _SegmentQuery(_Context):
    hurry: bool = False


class _Check(BaseModel):
    items: list[Any]
    context: _Context | None = None


class _Text(BaseModel):
    text: StrictStr


class _Judged(NamedTuple):
    verdicts: list[Verdict]
    settings: Settings
    # The answer's other fields.
    fields: dict[str, Any]


def judging_routes(pipeline: Pipeline, store: Store, saved_rules: SavedRules) -> Blueprint:
    routes = Blueprint("judging", __name__, url_prefix="/v1")

    def judge(items: Sequence[Item | BadItem], context: _Context, patience: Patience) -> _Judged:
        # Read before the rules, so that the verdicts are never older than the revision that they name.
        settings, revision = store.settings()
        settings = settings.on_page(_text(context.uploader), _text(context.series))
        verdicts = pipeline.judge(
            items,
            settings,
            _text(context.stream),
            rules=saved_rules.in_force(),
            viewer=_text(context.viewer),
            patience=patience,
            explained=False,
        )
        pending = list(dict.fromkeys(verdict.item.text for verdict in verdicts if verdict.is_pending))
        return _Judged(verdicts, settings, {"revision": revision} | ({"pending": pending} if pending else {}))

    def answer(judged: _Judged) -> Response:
        """The player waits only for its ranges, so the fields leave first. Short writes free the GIL."""
        verdicts, settings, fields = judged

        def parts() -> Iterator[bytes]:
            yield _json({**fields, "verdicts": []}).removesuffix(b"]}")
            pipeline.explain(verdicts, settings)
            for start in range(0, len(verdicts), _VERDICTS_A_WRITE):
                written = _json(
                    [verdict.as_json() for verdict in verdicts[start : start + _VERDICTS_A_WRITE]]
                )
                yield b"," * bool(start) + written[1:-1]
            yield b"]}"

        body = parts() if "remove" in fields else b"".join(parts())
        return Response(body, mimetype="application/json")

    @routes.get("/health")
    def health() -> dict[str, Any]:
        # The models are loaded before the first request is taken.
        return {"name": "localguard", "version": __version__, "ready": True, "api": _PROTOCOLS}

    @routes.post("/check")
    def check() -> Response:
        body = read_body(_Check)
        check_item_count(len(body.items))
        items = parse_items(body.items)
        return answer(judge(items, body.context or _Context(), _CHECK_PATIENCE))

    @routes.post("/segment")
    def segment() -> Response:
        context = validated(_SegmentQuery, request.args.to_dict())
        records = list(islice(read_reply(request.get_data(cache=False)), REQUEST_ITEMS + 1))
        check_item_count(len(records))
        patience = _hurried(len(records)) if context.hurry else _SEGMENT_PATIENCE
        verdicts, settings, fields = judge([record.item for record in records], context, patience)
        remove = [record.place for record, verdict in zip(records, verdicts, strict=True) if verdict.hide]
        flagged = [verdict for verdict in verdicts if verdict.findings]
        response = answer(_Judged(flagged, settings, {"remove": remove, "total": len(records), **fields}))
        response.call_on_close(release_freed_memory)
        return response

    @routes.post("/opinions")
    def opinions() -> dict[str, Any]:
        text = read_body(_Text).text
        return opinions_json(text, pipeline.opinions(text))

    @routes.get("/lines")
    def lines() -> dict[str, Any]:
        if not request.args.get("stream"):
            raise BadInputError("Name the video or room: /v1/lines?stream=NAME.")
        return {"items": pipeline.recent_lines(request.args["stream"])}

    return routes


def _hurried(entries: int) -> Patience:
    """Keeps the player's wait under 150 ms for 2,000 entries. A few hundred are done sooner anyway."""
    if entries < 500:
        return _SEGMENT_PATIENCE
    return _SEGMENT_PATIENCE._replace(
        transformers=min(max(entries, 2000) * 35e-6, _SEGMENT_PATIENCE.transformers)
    )


def _json(value: Any) -> bytes:
    try:
        return to_json(value)
    except PydanticSerializationError:
        # Half of a cut emoji has no UTF-8. The slower writer escapes it.
        return json.dumps(value).encode()


def _text(name: str | int | None) -> str | None:
    return None if name in (None, "") else str(name)
