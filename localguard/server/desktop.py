"""Start at login, and quitting."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, Response, current_app, jsonify
from pydantic import BaseModel, StrictBool

from localguard.core.errors import LocalGuardError
from localguard.server.listening import stop_signal
from localguard.server.replies import Refusal, read_body
from localguard.system.autostart import start_at_login, starts_at_login
from localguard.system.state import note_quit, remember_port


class _Autostart(BaseModel):
    enabled: StrictBool


def desktop_routes(port: int) -> Blueprint:
    routes = Blueprint("desktop", __name__, url_prefix="/v1")

    @routes.get("/autostart")
    def autostart() -> dict[str, bool]:
        with _refusing():
            return {"enabled": starts_at_login()}

    @routes.patch("/autostart")
    def change_autostart() -> dict[str, bool]:
        enabled = read_body(_Autostart).enabled
        with _refusing():
            if enabled:
                remember_port(port)
            start_at_login(enabled)
        return autostart()

    @routes.post("/quit")
    def quit_daemon() -> Response:
        note_quit()
        reply = jsonify({"quitting": True})
        reply.call_on_close(stop_signal(current_app).set)
        return reply

    return routes


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (OSError, LocalGuardError) as error:
        raise Refusal(
            503, "autostart_unavailable", f"Cannot reach the system's login items: {error}"
        ) from None
