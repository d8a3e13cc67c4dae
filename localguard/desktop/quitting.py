"""Ends a daemon that runs in another process."""

import http.client
import time
from contextlib import closing

from localguard.errors import LocalGuardError
from localguard.server.listening import ADDRESS, running_version
from localguard.store import Store, data_folder
from localguard.tokens import Tokens

_PATIENCE_SECONDS = 15


def ask_to_quit(port: int) -> None:
    """Returns once it no longer answers."""
    # A page's token expires by itself, and is not listed as a client.
    token = Tokens(Store(data_folder())).issue("page")
    with closing(http.client.HTTPConnection(ADDRESS, port, timeout=_PATIENCE_SECONDS)) as connection:
        connection.request("POST", "/v1/quit", headers={"Authorization": f"Bearer {token}"})
        if connection.getresponse().status != 200:
            raise LocalGuardError(
                f"The LocalGuard on port {port} is another user's, or has another LOCALGUARD_HOME."
            )
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while running_version(port):
        if time.monotonic() > deadline:
            raise LocalGuardError(f"The LocalGuard on port {port} is still running.")
        time.sleep(0.05)
