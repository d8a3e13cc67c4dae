import socket
import sys

import psutil
import pytest

from localguard.system import socket_owners
from localguard.system.socket_owners import is_held_by_another_user, is_own_peer
from tests.support.users import needs_root, other_users_socket


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


def ends(listener, client, host="127.0.0.1"):
    client.connect((host, listener.getsockname()[1]))
    return ("127.0.0.1", client.getsockname()[1]), listener.getsockname()


def refuse(*_):
    raise psutil.AccessDenied


@pytest.fixture(params=["this system", "as on Windows", "as on macOS"])
def any_system(request, monkeypatch):
    if request.param != "this system":
        monkeypatch.setattr(socket_owners, "_sockets", socket_owners._from_processes)
    if request.param == "as on macOS":
        monkeypatch.setattr(psutil, "net_connections", refuse)
        monkeypatch.setattr(psutil, "pids", lambda: [psutil.Process().pid, 2**22 + 1])


def test_only_an_open_connection_of_this_user_is_its_own(listener, any_system):
    with socket.socket() as client:
        peer, server = ends(listener, client)
        assert is_own_peer(peer, server)
        assert not is_own_peer(("127.0.0.2", peer[1]), server)
        assert not is_own_peer(peer, ("127.0.0.1", 1))
    assert not is_own_peer(peer, server)
    assert not is_held_by_another_user(server[1])


@pytest.mark.skipif(sys.platform == "win32", reason="Its IPv6 sockets reach no IPv4 address by default")
def test_an_ipv6_socket_is_found_too(listener):
    try:
        client = socket.socket(socket.AF_INET6)
    except OSError:
        pytest.skip("There is no IPv6")
    with client:
        assert is_own_peer(*ends(listener, client, "::ffff:127.0.0.1"))


@pytest.mark.parametrize("username", [lambda process: object(), refuse])
def test_a_process_with_another_or_no_readable_user_is_not_own(listener, monkeypatch, username):
    monkeypatch.setattr(socket_owners, "_sockets", socket_owners._from_processes)
    monkeypatch.setattr(psutil.Process, "username", username)
    with socket.socket() as client:
        assert not is_own_peer(*ends(listener, client))
    assert is_held_by_another_user(listener.getsockname()[1])


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's tables")
def test_without_the_tables_no_peer_is_own(listener, monkeypatch, tmp_path):
    monkeypatch.setattr(socket_owners, "_TABLES", tmp_path)
    with socket.socket() as client:
        assert not is_own_peer(*ends(listener, client))
    assert not is_held_by_another_user(listener.getsockname()[1])


@needs_root
def test_another_users_sockets_are_told_apart(listener):
    with other_users_socket() as client, other_users_socket() as server:
        assert not is_own_peer(*ends(listener, client))
        server.bind(("127.0.0.1", 0))
        server.listen()
        assert is_held_by_another_user(server.getsockname()[1])
