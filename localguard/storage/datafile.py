"""The SQLite file and its spare copy, kept whole through kills, full disks and damage.

Every process takes one lock before it opens either file, and closes both before it lets go. So only one
repairs them, and on Windows none holds a file open that another must move.
"""

import logging
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from localguard.core.errors import StoreError
from localguard.storage.schema import MIGRATIONS, is_sound, migrate, seal, version

# Differs after every change to the file.
Signature = tuple[int, int, int] | None

_WAIT_SECONDS = 10
_MAGIC = b"SQLite format 3\0"
# It holds counters, which differ between a file and its copy.
_HEADER_BYTES = 100
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

_log = logging.getLogger(__name__)


class _Survey(NamedTuple):
    # In memory: the best of what there is.
    contents: sqlite3.Connection
    # Where they came from. None for a fresh start.
    source: Path | None
    damaged: list[Path]


class DataFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "localguard.sqlite3"
        self._spare = folder / "spare.sqlite3"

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
            try:
                held.enter_context(self._locked())
                is_locked = True
            except Timeout:
                raise
            except OSError:
                is_locked = False
            signature, survey = self.signature(), self._survey()
            try:
                if is_locked and self._repair(survey):
                    signature = self.signature()
            except OSError as error:
                _log.warning("Cannot repair %s for now: %s.", self.path, error.strerror)
            return survey.contents, signature

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """When it ends, the change is in both files. A failure leaves both as they were."""
        with self._explained(), self._locked():
            survey = self._survey()
            with closing(survey.contents):
                self._repair(survey)
            with closing(_connect(self.path)) as database:
                # A line that the viewer marked and then unmarked must not linger in a free page.
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                migrate(database)
                yield database
                if database.total_changes:
                    seal(database)
                    with self._replacing(self._spare, database.serialize()):
                        before = self.path.stat().st_mtime_ns
                        database.commit()
                    self._move_clock(before)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path.with_name("lock")).acquire(_WAIT_SECONDS, poll_interval=0.002):
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StoreError(f"Cannot use {self.path}: another LocalGuard keeps it locked.") from None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StoreError(
                f"Cannot use {self.path}: {cause}. Nothing saved was lost. "
                "If the disk is full, make room; LOCALGUARD_HOME picks another folder."
            ) from None

    def _survey(self) -> _Survey:
        damaged, source = [], None
        for path in (self.path, self._spare):
            with suppress(FileNotFoundError):
                if contents := _read(path):
                    source = path
                    break
                damaged.append(path)
        else:
            contents = _in_memory()
            migrate(contents)
        assert contents is not None
        if source == self._spare or damaged:
            # The lost file may have been further on. The clock is ahead of any count of changes.
            contents.execute(
                "UPDATE state SET revision = max(revision + 1, ?), rules_stamp = random()",
                (time.time_ns() // 10**6,),
            )
            seal(contents)
        return _Survey(contents, source, damaged)

    def _repair(self, survey: _Survey) -> bool:
        """Whether the main file was replaced."""
        image = survey.contents.serialize()
        is_lost = survey.source != self.path
        if is_lost:
            # A journal that is left in place would be played into the new file.
            with self._replacing(self.path, image):
                moved = [self._move_aside(path) for path in (self.path, *set(survey.damaged) - {self.path})]
            if survey.damaged:
                _log.warning(
                    "LocalGuard's database was damaged, and is set aside as %s. %s",
                    " and ".join(str(path) for path in moved if path.exists()),
                    "Everything was restored from the spare copy."
                    if survey.source
                    else "There was no sound copy, so it starts anew: `localguard restore` reads a backup.",
                )
        if not self._spare.exists() or self._spare.read_bytes()[_HEADER_BYTES:] != image[_HEADER_BYTES:]:
            with self._replacing(self._spare, image):
                pass
        return is_lost

    def _move_aside(self, path: Path) -> Path:
        aside = path.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(6)}.sqlite3")
        for suffix in ("-journal", "-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                _move(Path(f"{path}{suffix}"), Path(f"{aside}{suffix}"))
        return aside

    @contextmanager
    def _replacing(self, path: Path, image: bytes) -> Iterator[None]:
        """Takes the room on the disk before the block runs, and replaces the file only if that succeeds."""
        # Always the same name, so that what a kill leaves behind does not outlast the next change.
        draft = path.with_name("draft.tmp")
        try:
            with draft.open("wb") as file:
                file.write(image)
                file.flush()
                os.fsync(file.fileno())
            yield
            _move(draft, path)
        finally:
            draft.unlink(missing_ok=True)

    def _move_clock(self, before: int) -> None:
        """Two changes within one tick of the file system's clock would share a signature."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while self.path.stat().st_mtime_ns == before and time.monotonic() < deadline:
            time.sleep(0.002)
            os.utime(self.path)


def _read(path: Path) -> sqlite3.Connection | None:
    """Its contents in memory, or None if it is damaged."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    # SQLite would take an empty file for a new one, and delete the journal of a ruined one.
    if not header.startswith(_MAGIC):
        return None
    contents = _in_memory()
    try:
        with closing(_connect(path)) as database:
            database.execute("BEGIN")
            if version(database) > len(MIGRATIONS):
                raise StoreError(f"{path} was written by a newer LocalGuard. Update this one.")
            database.backup(contents)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in _DAMAGE:
            raise
        return None
    # Other values here make the file read-only, or send changes to a log that the signature does not see.
    return contents if header[18:20] == b"\1\1" and is_sound(contents) else None


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)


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
