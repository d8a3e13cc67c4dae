"""Ends a daemon that runs in another process."""

import http.client
import sys
import time
from contextlib import closing, suppress
from http import HTTPStatus

from localguard.core.addresses import ADDRESS
from localguard.core.errors import LocalGuardError, StoreError
from localguard.core.messages import Message
from localguard.server.listening import running_version
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from localguard.system.folders import data_folder

_TIMEOUT_SECONDS = 15


def ask_to_quit(port: int) -> None:
    """Returns once it no longer answers."""
    try:
        # A page's token expires by itself, and is not listed as a client.
        token = Tokens(Store(data_folder())).issue("page", own_user_only=sys.platform != "win32")
        status = _post_quit(port, token)
    except StoreError:
        # A full disk has no room for a token. No saved data is lost by ending the process.
        if not _terminate(port):
            raise
    else:
        # An older version cannot read the database once this one has written the token to it.
        if status != HTTPStatus.OK and not (status == HTTPStatus.SERVICE_UNAVAILABLE and _terminate(port)):
            raise LocalGuardError(
                Message(
                    "The LocalGuard on port {port} is another user's, or has another LOCALGUARD_HOME.",
                    port=port,
                )
            )
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while running_version(port):
        if time.monotonic() > deadline:
            raise LocalGuardError(Message("The LocalGuard on port {port} is still running.", port=port))
        time.sleep(0.05)


def _post_quit(port: int, token: str) -> int:
    with closing(http.client.HTTPConnection(ADDRESS, port, timeout=_TIMEOUT_SECONDS)) as connection:
        connection.request("POST", "/v1/quit", headers={"Authorization": f"Bearer {token}"})
        return connection.getresponse().status


def _terminate(port: int) -> bool:
    """Whether a LocalGuard listened there that this user may end. A forwarder to one is left alone."""
    # Only here, so that the daemon starts without it.
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if "localguard" in " ".join(process.cmdline()) and any(
                (link.status, link.laddr) == (psutil.CONN_LISTEN, (ADDRESS, port))
                for link in process.net_connections("tcp4")
            ):
                process.terminate()
                return True
    return False
