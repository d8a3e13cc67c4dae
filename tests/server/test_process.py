import json
import socket
import struct
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.error import HTTPError

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.server import listening
from tests.server.test_pairing import PINNED
from tests.support.daemon import TIMEOUT_SECONDS, Daemon, free_port
from tests.support.users import needs_root, other_users_socket


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("数据 folder"), free_port()) as running:
        yield running


def test_a_script_with_a_token_is_served(daemon):
    assert daemon.call("POST", "/v1/check", {"items": [{"text": "nmsl"}]})["verdicts"][0]["hide"]


def test_it_listens_on_loopback_alone(daemon):
    addresses = [link.laddr for link in daemon.process.net_connections() if link.status == "LISTEN"]
    assert addresses == [("127.0.0.1", daemon.port)]


def test_a_request_past_32_mb_is_refused_in_json(daemon):
    with pytest.raises(HTTPError) as refusal:
        daemon.call("POST", "/v1/segment", bytes(32 * 2**20 + 1))
    assert (refusal.value.status, json.load(refusal.value)["error"]) == (413, "too_large")


def test_the_refusal_does_not_wait_for_the_body(daemon):
    with socket.create_connection(("127.0.0.1", daemon.port), timeout=30) as connection:
        connection.sendall(b"POST /v1/segment HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n")
        assert b" 413 " in connection.recv(100)


@pytest.mark.parametrize("length", [b"9000000000", b"many"])
def test_clients_that_reset_a_refused_request_leave_the_daemon_running(daemon, length):
    for number in range(600):
        with socket.create_connection(("127.0.0.1", daemon.port), TIMEOUT_SECONDS) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.sendall(b"POST /v1/segment HTTP/1.1\r\nContent-Length: %s\r\n\r\n" % length)
            if number % 2:
                connection.recv(1)
    assert daemon.call("GET", "/v1/health")["ready"]


def test_a_second_daemon_is_told_of_the_first(daemon):
    result = CliRunner().invoke(main, ["serve", "--port", str(daemon.port)])
    assert result.exit_code == 2
    assert "already running" in result.stderr
    assert "is running" in CliRunner().invoke(main, ["doctor", "--port", str(daemon.port)]).stdout
    assert "#link=" in CliRunner().invoke(main, ["open", "--no-browser", "--port", str(daemon.port)]).stdout


def test_a_port_taken_by_another_program_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", "--port", str(port)])
    assert result.exit_code == 2
    assert f"Port {port} is in use by another program" in result.stderr


def test_a_localguard_of_another_user_is_not_taken_for_the_users_own(daemon, monkeypatch):
    monkeypatch.setattr(listening, "is_held_by_another_user", lambda port: True)
    opened = CliRunner().invoke(main, ["open", "--no-browser", "--port", str(daemon.port)])
    assert (opened.exit_code, opened.stdout) == (2, "")
    assert "another user" in CliRunner().invoke(main, ["serve", "--port", str(daemon.port)]).stderr


def post(connection, path, body, **headers):
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json", **headers})
    reply = connection.getresponse()
    return reply.status, json.load(reply)


@needs_root
def test_the_pinned_origin_and_its_token_serve_the_own_user_alone(daemon):
    own, other = (HTTPConnection("127.0.0.1", daemon.port) for _ in range(2))
    other.sock = other_users_socket()
    other.sock.connect(("127.0.0.1", daemon.port))
    with closing(own), closing(other):
        assert post(other, "/v1/pair", {}, Origin=PINNED)[0] == 202
        bearer = f"Bearer {post(own, '/v1/pair', {}, Origin=PINNED)[1]['token']}"
        statuses = [post(each, "/v1/check", {"items": []}, Authorization=bearer)[0] for each in (own, other)]
    assert statuses == [200, 401]


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"GET /v1/health HTTP/1.1\r\n",
        b"POST /v1/pair HTTP/1.1\r\nContent-Length: 9\r\n\r\n{",
        b"POST /v1/pair HTTP/1.1\r\nContent-Length: 9000000000\r\n\r\n",
    ],
)
def test_half_open_connections_block_nobody_and_close_no_paired_one(daemon, start):
    bearer = f"Bearer {daemon._token}"
    with ExitStack() as held, closing(HTTPConnection("127.0.0.1", daemon.port)) as paired:
        assert post(paired, "/v1/check", {"items": []}, Authorization=bearer)[0] == 200
        for _ in range(230):
            held.enter_context(socket.create_connection(("127.0.0.1", daemon.port))).sendall(start)
        assert daemon.call("GET", "/v1/health")["ready"]
        assert post(paired, "/v1/check", {"items": []}, Authorization=bearer)[0] == 200


def test_without_a_token_only_the_first_of_pipelined_requests_is_answered(daemon):
    request = b"GET /v1/health HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n\r\n" % daemon.port
    with socket.create_connection(("127.0.0.1", daemon.port), TIMEOUT_SECONDS) as connection:
        connection.sendall(request * 20)
        with connection.makefile("rb") as answers:
            assert answers.read().count(b"200 OK") == 1
