"""Asks the system whose program holds a TCP socket. Headers can be forged; its tables cannot."""

import ipaddress
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

Address = tuple[str, int]

_TABLES = Path("/proc/net")


def is_own_peer(peer: Address, server: Address) -> bool:
    """Whether this user's program holds the far end of a local connection. False if that cannot be told."""
    with suppress(OSError):
        for local, remote, is_own in _sockets(peer[1]):
            if (local, remote) == (peer, server):
                return is_own
    return False


def is_held_by_another_user(port: int) -> bool:
    """Of a port that answers. False if that cannot be told."""
    try:
        owners = [is_own for _, remote, is_own in _sockets(port) if remote is None]
    except OSError:
        return False
    # macOS lists only this user's sockets.
    return not any(owners) and (bool(owners) or sys.platform == "darwin")


def _sockets(port: int) -> Iterator[tuple[Address, Address | None, bool]]:
    """Those on this port: their two ends, and whether they are this user's. A listener has one end."""
    return _from_tables(port) if sys.platform == "linux" else _from_processes(port)


def _from_tables(port: int) -> Iterator[tuple[Address, Address | None, bool]]:
    """Linux names each socket's user, so this also works for a sandboxed browser, whose process is closed."""
    wanted, own = f":{port:04X}", _user_id()
    for table in (_TABLES / "tcp", _TABLES / "tcp6"):
        with suppress(FileNotFoundError), table.open(encoding="ascii") as rows:
            for row in (row.split() for row in rows if wanted in row):
                local, remote, user, inode = row[1], row[2], row[7], row[9]
                # A closed socket lingers without an inode, and is listed as root's.
                if local.endswith(wanted) and inode != "0":
                    far = _table_address(remote)
                    yield _table_address(local), far if far[1] else None, int(user) == own


def _user_id() -> int:
    if sys.platform == "win32":
        raise OSError("Windows has no user ids")
    return os.geteuid()


def _table_address(field: str) -> Address:
    host, port = field.split(":")
    words = (int(host[start : start + 8], 16) for start in range(0, len(host), 8))
    return _plain(b"".join(word.to_bytes(4, sys.byteorder) for word in words), int(port, 16))


def _from_processes(port: int) -> Iterator[tuple[Address, Address | None, bool]]:
    # Only here, so that the daemon starts without it.
    import psutil

    def is_own(process_id: int | None) -> bool:
        with suppress(psutil.Error):
            return bool(process_id) and psutil.Process(process_id).username() == psutil.Process().username()
        return False

    def entries() -> Iterator[tuple[int | None, Any]]:
        try:
            yield from ((entry.pid, entry) for entry in psutil.net_connections("tcp"))
        except psutil.AccessDenied:
            # macOS shows the whole table to root alone. A browser is among the later processes.
            for process_id in reversed(psutil.pids()):
                with suppress(psutil.Error):
                    yield from (
                        (process_id, entry) for entry in psutil.Process(process_id).net_connections("tcp")
                    )

    for process_id, entry in entries():
        if entry.laddr and entry.laddr[1] == port and (entry.raddr or entry.status == psutil.CONN_LISTEN):
            yield _plain(*entry.laddr), _plain(*entry.raddr) if entry.raddr else None, is_own(process_id)


def _plain(host: str | bytes, port: int) -> Address:
    """An IPv6 socket writes 127.0.0.1 as ::ffff:127.0.0.1."""
    address = ipaddress.ip_address(host)
    return str(getattr(address, "ipv4_mapped", None) or address), port
