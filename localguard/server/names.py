"""The routes for the names that the viewer protects."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint

from localguard.core.settings import NameChange, ProtectedName
from localguard.server.replies import Refusal, read_body
from localguard.storage.names import SavedName, SavedNames
from localguard.storage.store import Store


def name_routes(store: Store) -> Blueprint:
    routes = Blueprint("names", __name__, url_prefix="/names")
    saved_names = SavedNames(store)

    def answer(saved: SavedName) -> dict[str, Any]:
        return {"saved": _entry(saved.id, saved.entry), "previous": _entries(saved.previous), **show()}

    @routes.get("")
    def show() -> dict[str, Any]:
        names, revision = saved_names.names()
        return {"names": _entries(names), "revision": revision}

    @routes.post("")
    def add() -> dict[str, Any]:
        return answer(saved_names.add(read_body(ProtectedName)))

    @routes.patch("/<int:name_id>")
    def change(name_id: int) -> dict[str, Any]:
        if (saved := saved_names.change(name_id, read_body(NameChange))) is None:
            raise _unknown()
        return answer(saved)

    @routes.delete("/<int:name_id>")
    def remove(name_id: int) -> dict[str, Any]:
        if (removed := saved_names.remove(name_id)) is None:
            raise _unknown()
        return {"removed": _entry(name_id, removed), **show()}

    return routes


def _unknown() -> Refusal:
    return Refusal(404, "no_such_name", "No name has this id. It may have been removed.")


def _entry(name_id: int, entry: ProtectedName) -> dict[str, Any]:
    return {"id": name_id, **entry.model_dump()}


def _entries(names: Mapping[int, ProtectedName]) -> list[dict[str, Any]]:
    return [_entry(name_id, entry) for name_id, entry in names.items()]
