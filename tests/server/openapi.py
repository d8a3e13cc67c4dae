"""The operations of docs/openapi.yaml, and a daemon on which it is safe to call each with anything."""

from typing import Any, NamedTuple

import pytest
import yaml

from localguard.core.categories import DEFAULT_LEVELS, STRICT
from localguard.server import desktop
from tests.support.daemon import ROOT

DOCUMENT = yaml.safe_load((ROOT / "docs" / "openapi.yaml").read_bytes())


class Operation(NamedTuple):
    method: str
    path: str
    is_open: bool
    # The examples that the document gives.
    in_path: dict[str, Any]
    in_query: dict[str, Any]
    body: Any

    def __str__(self):
        return f"{self.method} {self.path}"


def _operation(method, path, entry):
    own = entry[method]
    parameters = entry.get("parameters", []) + own.get("parameters", [])
    in_path, in_query = (
        {parameter["name"]: parameter["example"] for parameter in parameters if parameter["in"] == place}
        for place in ("path", "query")
    )
    forms = own.get("requestBody", {}).get("content", {}).values()
    body = next((form["example"] for form in forms), None)
    return Operation(method.upper(), path, own.get("security") == [], in_path, in_query, body)


OPERATIONS = [
    _operation(method, path, entry)
    for path, entry in DOCUMENT["paths"].items()
    for method in entry
    if method != "parameters"
]
# Quitting takes no input, so there is nothing to vary.
VARIED = [operation for operation in OPERATIONS if operation.path != "/v1/quit"]


@pytest.fixture
def headers(client, tokens, monkeypatch):
    """A page's token is no client's, so no request can revoke it. The login items are a stand-in."""
    login = {"enabled": False}
    monkeypatch.setattr(desktop, "starts_at_login", lambda: login["enabled"])
    monkeypatch.setattr(desktop, "start_at_login", lambda enabled: login.update(enabled=enabled))
    drafts = [{"type": kind, "pattern": "42"} for kind in ("word", "regex", "sender", "user", "like")]
    client.post("/v1/rules", json={"rules": drafts})
    client.patch("/v1/settings", json={"levels": dict.fromkeys(DEFAULT_LEVELS, STRICT)})
    client.post("/v1/names", json={"name": "星野"})
    return {"Authorization": f"Bearer {tokens.issue('page')}", "Origin": "chrome-extension://abc"}
