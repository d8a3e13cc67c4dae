"""The routes for the settings, and for the backup of all that the viewer has chosen."""

from typing import Any

from flask import Blueprint, request

from localguard.backup import make_backup, restore_backup
from localguard.rules.book import RuleBook
from localguard.server.replies import read_body
from localguard.settings import SettingsChange
from localguard.store import Store


def settings_routes(store: Store, book: RuleBook) -> Blueprint:
    routes = Blueprint("settings", __name__, url_prefix="/v1")

    @routes.get("/settings")
    def show() -> dict[str, Any]:
        settings, revision = store.settings()
        return {**settings.as_json(), "stopped_rules": book.stopped_count(), "revision": revision}

    @routes.patch("/settings")
    def change() -> dict[str, Any]:
        store.change_settings(read_body(SettingsChange))
        return show()

    @routes.get("/backup")
    def backup() -> dict[str, Any]:
        return make_backup(store)

    @routes.post("/restore")
    def restore() -> dict[str, Any]:
        restored = restore_backup(store, request.get_data(cache=False))
        previous = restored.previous and str(restored.previous)
        return {"rules": restored.rules, "previous": previous, "revision": store.settings()[1]}

    return routes
