"""Who may talk to the daemon. Only a token's hash is stored."""

import hashlib
import logging
import math
import secrets
import sqlite3
import time
from typing import Literal, NamedTuple

from localguard.core.errors import StoreError
from localguard.storage.store import Store

# A client is an extension or a script. A link is spent on one visit to the status page.
Role = Literal["client", "link", "page"]
_LIFETIME_SECONDS: dict[Role, int] = {"link": 10 * 60, "page": 12 * 3600}


class Client(NamedTuple):
    id: int
    name: str
    created: float


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def issue(self, role: Role, name: str = "") -> str:
        # Hexadecimal, so that no token starts with a dash and passes for an option.
        token, now = secrets.token_hex(24), time.time()
        expires = now + _LIFETIME_SECONDS[role] if role in _LIFETIME_SECONDS else None
        with self._store.transaction() as database:
            database.execute("DELETE FROM tokens WHERE expires <= ?", (now,))
            database.execute(
                "INSERT INTO tokens (digest, role, name, created, expires) VALUES (?, ?, ?, ?, ?)",
                (_digest(token), role, name.encode(errors="replace").decode(), now, expires),
            )
        return token

    def admits(self, token: str) -> bool:
        return self._store.recall(_read_expiries).get(_digest(token), 0) > time.time()

    def page_link(self, port: int) -> str:
        page = f"http://127.0.0.1:{port}/"
        try:
            # A browser sends no fragment to any server, and puts none in a Referer.
            return f"{page}#link={self.issue('link')}"
        except StoreError as error:
            # The daemon makes a link as it starts, and must start on a full disk too.
            logging.getLogger(__name__).warning("%s Meanwhile the status page shows only its state.", error)
            return page

    def spend_link(self, link: str) -> bool:
        with self._store.transaction() as database:
            query = "DELETE FROM tokens WHERE digest = ? AND role = 'link' AND expires > ?"
            return database.execute(query, (_digest(link), time.time())).rowcount == 1

    def clients(self) -> list[Client]:
        with self._store.reading() as database:
            rows = database.execute("SELECT id, name, created FROM tokens WHERE role = 'client' ORDER BY id")
            return [Client(*row) for row in rows]

    def revoke(self, client: int) -> bool:
        """Also remembers the name, so that a pinned extension cannot just pair itself again."""
        name = next((known.name for known in self.clients() if known.id == client), None)
        if name is not None:
            with self._store.transaction() as database:
                database.execute("DELETE FROM tokens WHERE id = ?", (client,))
                database.execute("INSERT OR IGNORE INTO revoked_names VALUES (?)", (name,))
        return name is not None

    def was_revoked(self, name: str) -> bool:
        with self._store.reading() as database:
            return (
                database.execute("SELECT 1 FROM revoked_names WHERE name = ?", (name,)).fetchone() is not None
            )


def _read_expiries(database: sqlite3.Connection) -> dict[str, float]:
    rows = database.execute("SELECT digest, expires FROM tokens WHERE role != 'link'")
    return {digest: expires or math.inf for digest, expires in rows}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
