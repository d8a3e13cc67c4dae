"""The route that says what runs where, and what is amiss."""

from typing import Any

from flask import Blueprint

from localguard import __version__
from localguard.inference.models import Models
from localguard.storage.store import Store


def status_routes(models: Models, store: Store) -> Blueprint:
    routes = Blueprint("status", __name__, url_prefix="/v1")

    @routes.get("/status")
    def show() -> dict[str, Any]:
        return {"version": __version__, **models.as_json(), "set_aside": list(map(str, store.set_aside()))}

    return routes
