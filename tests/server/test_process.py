import json
import socket
from urllib.error import HTTPError

import pytest
from click.testing import CliRunner

from localguard.cli import main
from tests.support.daemon import Daemon, free_port


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("数据 folder"), free_port()) as running:
        yield running


def test_a_script_with_a_token_is_served(daemon):
    assert daemon.call("POST", "/v1/check", {"items": [{"text": "nmsl"}]})["verdicts"][0]["hide"]


def test_it_listens_on_loopback_alone(daemon):
    listening = [link.laddr for link in daemon.process.net_connections() if link.status == "LISTEN"]
    assert listening == [("127.0.0.1", daemon.port)]


def test_a_request_past_32_mb_is_refused_in_json(daemon):
    with pytest.raises(HTTPError) as refusal:
        daemon.call("POST", "/v1/segment", bytes(32 * 2**20 + 1))
    assert (refusal.value.status, json.load(refusal.value)["error"]) == (413, "too_large")


def test_the_refusal_does_not_wait_for_the_body(daemon):
    with socket.create_connection(("127.0.0.1", daemon.port), timeout=30) as connection:
        connection.sendall(b"POST /v1/segment HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n")
        assert b" 413 " in connection.recv(100)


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
