"""The routes that judge lines, and the settings that they follow."""

from itertools import islice
from typing import Annotated, Any

from flask import Blueprint, request
from pydantic import BaseModel, ConfigDict, Field

from localguard import __version__
from localguard.categories import DEFAULT_LEVELS, OFF, STRICT
from localguard.errors import BadInputError
from localguard.formats.reading import read_reply
from localguard.item import Name, parse_item
from localguard.limits import REQUEST_ITEMS, check_item_count
from localguard.pipeline import Pipeline
from localguard.server.replies import read_body, validated
from localguard.store import Store


class _Context(BaseModel):
    stream: Name | None = None
    uploader: Name | None = None
    viewer: Name | None = None

    @property
    def stream_name(self) -> str | None:
        return None if self.stream in (None, "") else str(self.stream)


class _Check(BaseModel):
    items: list[Any]
    context: _Context | None = None


class _SettingsChange(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    enabled: bool | None = None
    levels: dict[str, Annotated[int, Field(ge=OFF, le=STRICT)]] = {}


def judging_routes(pipeline: Pipeline, store: Store) -> Blueprint:
    routes = Blueprint("judging", __name__, url_prefix="/v1")

    @routes.get("/health")
    def health() -> dict[str, Any]:
        # The models are loaded before the first request is taken.
        return {"name": "localguard", "version": __version__, "ready": True}

    @routes.post("/check")
    def check() -> dict[str, Any]:
        body = read_body(_Check)
        check_item_count(len(body.items))
        settings, revision = store.settings()
        stream = body.context.stream_name if body.context else None
        verdicts = pipeline.judge([parse_item(item) for item in body.items], settings, stream)
        return {"verdicts": [verdict.as_json() for verdict in verdicts], "revision": revision}

    @routes.post("/segment")
    def segment() -> dict[str, Any]:
        context = validated(_Context, request.args.to_dict())
        records = list(islice(read_reply(request.get_data(cache=False)), REQUEST_ITEMS + 1))
        check_item_count(len(records))
        settings, revision = store.settings()
        verdicts = pipeline.judge([record.item for record in records], settings, context.stream_name)
        return {
            "remove": [
                record.place for record, verdict in zip(records, verdicts, strict=True) if verdict.hide
            ],
            "verdicts": [verdict.as_json() for verdict in verdicts if verdict.findings],
            "total": len(records),
            "revision": revision,
        }

    @routes.get("/settings")
    def show_settings() -> dict[str, Any]:
        settings, revision = store.settings()
        return {"enabled": settings.enabled, "levels": settings.levels, "revision": revision}

    @routes.patch("/settings")
    def change_settings() -> dict[str, Any]:
        change = read_body(_SettingsChange)
        if not change.levels.keys() <= DEFAULT_LEVELS.keys():
            raise BadInputError(f"levels: the categories are {', '.join(DEFAULT_LEVELS)}")
        store.change_settings(change.enabled, change.levels)
        return show_settings()

    return routes
