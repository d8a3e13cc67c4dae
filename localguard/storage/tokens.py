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
_SAVE_USE_SECONDS = 3600
# An extension that is installed again has a new profile id, and its old token is never used again.
_KEPT_FOR_A_BROWSER = 3
_ABANDONED_SECONDS = 7 * 86_400

_log = logging.getLogger(__name__)


class Client(NamedTuple):
    id: int
    name: str
    created: float
    browser: str | None
    last_used: float | None
    # The client through which the viewer allowed this one. Revoking that one revokes both.
    allowed_by: int | None


class Grant(NamedTuple):
    """What a valid token stands for."""

    id: int
    role: Role
    # The client itself, or the one that was given this link or page. None if the user's own command was.
    client: int | None
    # Such a token is worthless to another user who gets hold of it.
    own_user_only: bool
    expires: float
    last_used: float


class RevokedError(Exception):
    """The client that was to vouch for a token has been revoked meanwhile."""


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store
        # By client: when it was last seen, with which browser, and when that was last saved.
        self._uses: dict[int, tuple[float, str | None]] = {}
        self._saved: dict[int, float] = {}

    def issue(
        self, role: Role, name: str = "", *, parent: int | None = None, own_user_only: bool = False
    ) -> str:
        with self._store.transaction() as database:
            return _insert(database, role, name, parent, own_user_only)[0]

    def pair(
        self,
        origin: str,
        profile: str | None,
        browser: str | None,
        *,
        parent: int | None,
        own_user_only: bool,
    ) -> str:
        """An extension's token, in place of the one that the same browser profile had."""
        with self._store.transaction() as database:
            token, client = _insert(database, "client", origin, parent, own_user_only)
            query = "SELECT id FROM tokens WHERE name = ? AND profile = ?"
            earlier = [earlier for (earlier,) in database.execute(query, (origin, profile))]
            database.execute(
                "UPDATE tokens SET profile = ?, browser = ?, last_used = created WHERE id = ?",
                (profile, browser, client),
            )
            for old in earlier:
                _retire(database, old, successor=client)
            for old in self._abandoned(database, origin, browser):
                _retire(database, old, successor=None)
        return token

    def grant(self, token: str) -> Grant | None:
        grant = self._store.recall(_read_grants).get(_digest(token))
        return grant if grant and grant.expires > time.time() else None

    def page_link(self, port: int, *, parent: int | None = None, own_user_only: bool = False) -> str:
        page = f"http://127.0.0.1:{port}/"
        try:
            # A browser sends no fragment to any server, and puts none in a Referer.
            return f"{page}#link={self.issue('link', parent=parent, own_user_only=own_user_only)}"
        except StoreError as error:
            # The daemon makes a link as it starts, and must start on a full disk too.
            _log.warning("%s Meanwhile the status page shows only its state.", error)
            return page

    def spend_link(self, link: Grant) -> str | None:
        """The status page's token, unless another visit was first."""
        with self._store.transaction() as database:
            if database.execute("DELETE FROM tokens WHERE id = ? AND role = 'link'", (link.id,)).rowcount:
                return _insert(database, "page", "", link.client, link.own_user_only)[0]
        return None

    def note_use(self, client: Grant, browser: str | None) -> bool:
        """In memory. Says whether `save_use` is due, which it is once an hour."""
        now = time.time()
        self._uses[client.id] = now, browser
        if abs(now - self._saved.get(client.id, client.last_used)) < _SAVE_USE_SECONDS:
            return False
        self._saved[client.id] = now
        return True

    def save_use(self, client: int) -> None:
        try:
            with self._store.transaction() as database:
                database.execute(
                    "UPDATE tokens SET last_used = ?, browser = coalesce(?, browser) WHERE id = ?",
                    (*self._uses[client], client),
                )
        except StoreError as error:
            _log.warning("%s", error)

    def clients(self) -> list[Client]:
        with self._store.reading() as database:
            rows = database.execute(
                """SELECT id, name, created, browser, last_used, parent FROM tokens
                    WHERE role = 'client' ORDER BY id"""
            )
            return [self._with_latest_use(Client(*row)) for row in rows]

    def revoke(self, client: int) -> bool:
        """With its links, its status pages and the clients that were allowed through it."""
        if client not in {known.id for known in self.clients()}:
            return False
        family = """WITH RECURSIVE family (id) AS (
            SELECT ? UNION SELECT tokens.id FROM tokens, family WHERE tokens.parent = family.id)"""
        with self._store.transaction() as database:
            # Or a pinned extension would just pair itself again.
            database.execute(
                f"""{family} INSERT OR IGNORE INTO revoked_names
                    SELECT name FROM tokens WHERE id IN family AND role = 'client'""",
                (client,),
            )
            database.execute(f"{family} DELETE FROM tokens WHERE id IN family", (client,))
        return True

    def was_revoked(self, name: str) -> bool:
        with self._store.reading() as database:
            return bool(database.execute("SELECT 1 FROM revoked_names WHERE name = ?", (name,)).fetchone())

    def _with_latest_use(self, client: Client) -> Client:
        last_used, browser = self._uses.get(client.id, (client.last_used, None))
        return client._replace(last_used=last_used, browser=browser or client.browser)

    def _abandoned(self, database: sqlite3.Connection, origin: str, browser: str | None) -> list[int]:
        """Beyond a browser's latest few: those that name no profile, and those that have long been unused."""
        rows = database.execute(
            """SELECT coalesce(last_used, created), id, profile FROM tokens WHERE name LIKE '%-extension://%'
                AND (browser = ? OR (browser IS NULL AND name = ?))""",
            (browser, origin),
        )
        uses = [(self._uses.get(client, [saved])[0], client, profile) for saved, client, profile in rows]
        return [
            client
            for last_used, client, profile in sorted(uses, reverse=True)[_KEPT_FOR_A_BROWSER:]
            if profile is None or time.time() - last_used > _ABANDONED_SECONDS
        ]


def _insert(
    database: sqlite3.Connection, role: Role, name: str, parent: int | None, own_user_only: bool
) -> tuple[str, int]:
    if parent is not None and not database.execute("SELECT 1 FROM tokens WHERE id = ?", (parent,)).fetchone():
        raise RevokedError
    # Hexadecimal, so that no token starts with a dash and passes for an option.
    token, now = secrets.token_hex(24), time.time()
    expires = now + _LIFETIME_SECONDS[role] if role in _LIFETIME_SECONDS else None
    database.execute("DELETE FROM tokens WHERE expires <= ?", (now,))
    database.execute(
        """INSERT INTO tokens (digest, role, name, created, expires, parent, own_user_only)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (_digest(token), role, name.encode(errors="replace").decode(), now, expires, parent, own_user_only),
    )
    return token, database.execute("SELECT last_insert_rowid()").fetchone()[0]


def _retire(database: sqlite3.Connection, client: int, successor: int | None) -> None:
    """The clients that it allowed stay, and still end with whoever allowed it."""
    (parent,) = database.execute("SELECT parent FROM tokens WHERE id = ?", (client,)).fetchone()
    database.execute("DELETE FROM tokens WHERE id = ? OR (parent = ? AND role != 'client')", (client, client))
    database.execute(
        "UPDATE tokens SET parent = nullif(?, id) WHERE parent = ?", (parent or successor, client)
    )


def _read_grants(database: sqlite3.Connection) -> dict[str, Grant]:
    rows = database.execute(
        """SELECT digest, id, role, CASE role WHEN 'client' THEN id ELSE parent END, own_user_only,
            coalesce(expires, ?), coalesce(last_used, 0) FROM tokens""",
        (math.inf,),
    )
    return {digest: Grant(*fields) for digest, *fields in rows}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
