"""The long poll through which a browser hears of a change that was made elsewhere."""

import threading
import time
from collections import deque
from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel

from localguard.server.replies import validated
from localguard.storage.store import Store

# Each holds one of the server's threads. A browser needs one, and leaves it behind when its worker stops.
MOST_POLLS = 8
_WAIT_SECONDS = 20
# The command line changes the file from another process, so there is nothing to wait on.
_CHECK_SECONDS = 0.1


class _Query(BaseModel):
    after: int | None = None


def revision_routes(store: Store) -> Blueprint:
    routes = Blueprint("revision", __name__, url_prefix="/v1")
    waiting: deque[threading.Event] = deque()
    lock = threading.Lock()

    @routes.get("/revision")
    def wait() -> dict[str, Any]:
        after = validated(_Query, request.args.to_dict()).after
        deadline, released = time.monotonic() + _WAIT_SECONDS, threading.Event()
        with lock:
            waiting.append(released)
            if len(waiting) > MOST_POLLS:
                waiting.popleft().set()
        try:
            while (revision := store.settings()[1]) == after and time.monotonic() < deadline:
                if released.wait(_CHECK_SECONDS):
                    break
        finally:
            with lock:
                if released in waiting:
                    waiting.remove(released)
        return {"revision": revision}

    return routes
