"""Who may talk to the daemon. Only a token's hash is stored."""

import hashlib
import secrets
import time
from typing import Literal, NamedTuple

from localguard.store import Store

# A client is an extension or a script. A link is spent on one visit to the status page.
Role = Literal["client", "link", "page"]
_LIFETIME_SECONDS: dict[Role, int] = {"link": 10 * 60, "page": 12 * 3600}
_ALIVE = "(expires IS NULL OR expires > ?)"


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
                (_digest(token), role, name, now, expires),
            )
        return token

    def admits(self, token: str) -> bool:
        with self._store.transaction() as database:
            query = f"SELECT 1 FROM tokens WHERE digest = ? AND role != 'link' AND {_ALIVE}"
            return database.execute(query, (_digest(token), time.time())).fetchone() is not None

    def page_link(self, port: int) -> str:
        # A browser sends no fragment to any server, and puts none in a Referer.
        return f"http://127.0.0.1:{port}/#link={self.issue('link')}"

    def spend_link(self, link: str) -> bool:
        with self._store.transaction() as database:
            query = f"DELETE FROM tokens WHERE digest = ? AND role = 'link' AND {_ALIVE}"
            return database.execute(query, (_digest(link), time.time())).rowcount == 1

    def clients(self) -> list[Client]:
        with self._store.transaction() as database:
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
        with self._store.transaction() as database:
            return (
                database.execute("SELECT 1 FROM revoked_names WHERE name = ?", (name,)).fetchone() is not None
            )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
