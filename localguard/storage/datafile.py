"""The SQLite file, and the spare copy that replaces it after damage.

A process that may write takes one lock before it opens either file, and closes both before it lets go. So
only one repairs them, and on Windows none holds a file open that another must move.
"""

import logging
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from localguard.core.errors import StoreError
from localguard.core.messages import Message, reason
from localguard.storage import schema
from localguard.storage.files import PRIVATE, make_private_folder

# Differs after every change to the file.
Signature = tuple[int, int, int] | None

_WAIT_SECONDS = 10
_MAGIC = b"SQLite format 3\0"
# It holds counters, which differ between a file and its copy.
_HEADER_BYTES = 100
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

_log = logging.getLogger(__name__)


class DataFile:
    def __init__(self, folder: Path, read_only: bool) -> None:
        self.path = folder / "localguard.sqlite3"
        self._spare = folder / "spare.sqlite3"
        self._read_only = read_only

    def set_aside(self) -> list[Path]:
        return sorted(self.path.parent.glob("damaged-*.sqlite3"))

    def signature(self) -> Signature:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def load(self) -> tuple[sqlite3.Connection, Signature]:
        """A checked copy in memory. A folder that is full or read-only is read, and left as it is."""
        with self._explained(), ExitStack() as held:
            may_repair = False
            if not self._read_only:
                with suppress(OSError):
                    held.enter_context(self._locked())
                    may_repair = True
            signature = self.signature()
            contents, source, damaged = self._best_copy()
            if may_repair:
                try:
                    if source != self.path:
                        self._repair(contents, source, damaged)
                        signature = self.signature()
                    self._update_spare(contents)
                except (OSError, sqlite3.Error) as error:
                    _log.warning("Cannot repair %s for now: %s.", self.path, _cause(error))
            elif damaged:
                stand_in = (
                    Message("The spare copy was read")
                    if source
                    else Message("The default settings were used")
                )
                _log.warning("%s is damaged. %s instead.", " and ".join(map(str, damaged)), stand_in)
            return contents, signature

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if self._read_only:
            raise StoreError(Message("{path} is open for reading only.", path=self.path))
        with self._explained(), self._locked():
            contents, source, damaged = self._best_copy()
            with closing(contents):
                if source != self.path:
                    self._repair(contents, source, damaged)
            with closing(_connect(self.path, "rw")) as database:
                # A line that the viewer marked and then unmarked must not linger in a free page.
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                schema.migrate(database)
                yield database
                before = self.path.stat().st_mtime_ns
                if database.total_changes:
                    database.commit()
                    self._move_clock(before)
                else:
                    database.rollback()
                try:
                    self._update_spare(database)
                except (OSError, sqlite3.Error) as error:
                    _log.warning("The change is saved, but not yet in %s: %s.", self._spare, _cause(error))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        make_private_folder(self.path.parent, "*.sqlite3*", "before-restore*.json", "lock", "draft.tmp")
        lock = FileLock(self.path.with_name("lock"), mode=PRIVATE)
        try:
            acquired = lock.acquire(_WAIT_SECONDS, poll_interval=0.002)
        except Timeout:
            raise StoreError(
                Message("Cannot use {path}: another LocalGuard keeps it locked.", path=self.path)
            ) from None
        with acquired:
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(
                Message(
                    "Cannot use {path}: {cause}. Nothing saved was lost. If the disk is full, make room; "
                    "LOCALGUARD_HOME picks another folder.",
                    path=self.path,
                    cause=_cause(error),
                )
            ) from None

    def _best_copy(self) -> tuple[sqlite3.Connection, Path | None, list[Path]]:
        """In memory, with the file that it came from, if any, and the damaged ones."""
        damaged: list[Path] = []
        for path in (self.path, self._spare):
            with suppress(FileNotFoundError):
                if contents := _read(path, "ro" if self._read_only else "rw"):
                    if path == self._spare:
                        _pass_lost_revisions(contents)
                    return contents, path, damaged
                damaged.append(path)
        contents = _in_memory()
        schema.create(contents)
        if damaged:
            _pass_lost_revisions(contents)
            contents.execute("UPDATE state SET lost_file = ?", (damaged[0].name,))
        return contents, None, damaged

    def _repair(self, contents: sqlite3.Connection, source: Path | None, damaged: list[Path]) -> None:
        stamp = time.strftime("%Y%m%d-%H%M%S")
        aside = {path: path.with_name(f"damaged-{stamp}-{secrets.token_hex(6)}.sqlite3") for path in damaged}
        with closing(_in_memory()) as repaired:
            contents.backup(repaired)
            if damaged and not source:
                repaired.execute("UPDATE state SET lost_file = ?", (aside[damaged[0]].name,))
            with _replacing(self.path, repaired):
                for path, target in aside.items():
                    for suffix in ("-journal", "-wal", "-shm", ""):
                        with suppress(FileNotFoundError):
                            _move(Path(f"{path}{suffix}"), Path(f"{target}{suffix}"))
                # The journal of a deleted file would be played into the new one.
                Path(f"{self.path}-journal").unlink(missing_ok=True)
            repaired.backup(contents)
        if damaged:
            _log.warning(
                "LocalGuard's database was damaged, and is set aside as %s. %s",
                " and ".join(map(str, aside.values())),
                Message("Everything was restored from the spare copy.")
                if source
                else Message(
                    "There was no sound copy, so it starts anew: `localguard restore` reads a backup."
                ),
            )

    def _update_spare(self, database: sqlite3.Connection) -> None:
        with suppress(FileNotFoundError):
            spare = self._spare.read_bytes()
            if spare.startswith(_MAGIC) and spare[_HEADER_BYTES:] == database.serialize()[_HEADER_BYTES:]:
                return
        with _replacing(self._spare, database):
            pass

    def _move_clock(self, before: int) -> None:
        """Two changes within one tick of the file system's clock would share a signature."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while self.path.stat().st_mtime_ns == before and time.monotonic() < deadline:
            time.sleep(0.002)
            os.utime(self.path)


def _read(path: Path, mode: str) -> sqlite3.Connection | None:
    """Its contents in memory, or None if it is damaged."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    # SQLite would take an empty file for a new one, and delete the journal of a ruined one.
    if not header.startswith(_MAGIC):
        return None
    # Other values here make the file read-only, or send changes to a log that the signature does not see.
    if header[18:20] != b"\1\1":
        return None
    contents = _in_memory()
    try:
        with closing(_connect(path, mode)) as database:
            database.execute("BEGIN")
            if schema.version(database) > schema.VERSION:
                raise StoreError(
                    Message("{path} was written by a newer LocalGuard. Update this one.", path=path)
                )
            database.backup(contents)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK:
            # A writer was killed, and only another may undo its half change. The spare is without it.
            raise FileNotFoundError from None
        if error.sqlite_errorcode & 0xFF not in _DAMAGE:
            raise
        return None
    return contents if schema.is_sound(contents) else None


def _pass_lost_revisions(database: sqlite3.Connection) -> None:
    """The lost file may have been further on. The clock is ahead of any count of changes."""
    database.execute(
        "UPDATE state SET revision = max(revision + 1, ?), rules_stamp = random()", (time.time_ns() // 10**6,)
    )


@contextmanager
def _replacing(path: Path, source: sqlite3.Connection) -> Iterator[None]:
    """Takes the room on the disk before the block runs, and replaces the file only if that succeeds."""
    # Always the same name, so that what a kill leaves behind does not outlast the next change.
    draft = path.with_name("draft.tmp")
    try:
        draft.unlink(missing_ok=True)
        # SQLite gives a journal the mode of its database.
        draft.touch(PRIVATE)
        with closing(_connect(draft, "rw")) as target:
            target.execute("PRAGMA journal_mode = OFF")
            source.backup(target)
        yield
        _move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
    return sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def _move(source: Path, target: Path) -> None:
    # On Windows a virus scanner holds a new file open for a moment.
    for _ in range(20):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)


def _cause(error: Exception) -> object:
    return reason(error) if isinstance(error, OSError) else error
