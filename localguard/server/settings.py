"""The routes for the settings, and for the backup of all that the viewer has chosen."""

from typing import Any

from flask import Blueprint, request

from localguard.core.settings import SettingsChange
from localguard.rules.backup_file import read_backup
from localguard.server.names import name_routes
from localguard.server.replies import read_body
from localguard.storage.backup import make_backup, restore_backup
from localguard.storage.store import Store


def settings_routes(store: Store) -> Blueprint:
    routes = Blueprint("settings", __name__, url_prefix="/v1")
    routes.register_blueprint(name_routes(store))

    @routes.get("/settings")
    def show() -> dict[str, Any]:
        settings, revision = store.settings()
        # The extension hands this answer to every tab, so it must never hold the names themselves.
        # The API documents `stopped_rules`, though a slow regex is no longer switched off.
        counts = {"name_count": len(settings.names), "stopped_rules": 0}
        return {**settings.as_json(), **counts, "revision": revision}

    @routes.patch("/settings")
    def change() -> dict[str, Any]:
        store.change_settings(read_body(SettingsChange))
        return show()

    @routes.get("/backup")
    def backup() -> dict[str, Any]:
        return make_backup(store)

    @routes.post("/restore")
    def restore() -> dict[str, Any]:
        contents = read_backup(request.get_data(cache=False))
        previous = restore_backup(store, contents)
        revision = store.settings()[1]
        return {"rules": len(contents.rules), "previous": previous and str(previous), "revision": revision}

    return routes
