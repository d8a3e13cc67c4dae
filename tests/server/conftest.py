from types import SimpleNamespace

import pytest

from localguard.server.app import create_app
from localguard.server.connections import PEER
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens

PORT = 17999


@pytest.fixture
def tokens(home):
    return Tokens(Store(home))


@pytest.fixture
def pages_shown():
    return []


@pytest.fixture
def app(pipeline, home, pages_shown):
    application = create_app(pipeline, Store(home), PORT, lambda: pages_shown.append(True))
    application.config["SERVER_NAME"] = f"127.0.0.1:{PORT}"
    return application


@pytest.fixture
def stranger(app):
    """A program of the daemon's own user, without a token."""
    return _connected(app, is_own_user=True)


@pytest.fixture
def other_user(app):
    return _connected(app, is_own_user=False)


def _connected(app, is_own_user):
    program = app.test_client()
    program.environ_base[PEER] = SimpleNamespace(is_own_user=lambda: is_own_user)
    return program


@pytest.fixture
def client(app, tokens):
    paired = app.test_client()
    paired.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {tokens.issue('client', 'test')}"
    return paired
