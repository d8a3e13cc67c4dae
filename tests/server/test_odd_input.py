"""Odd values in every field, path and query of the examples in docs/openapi.yaml."""

import json
from urllib.parse import quote

import pytest

from tests.server.openapi import VARIED, headers  # noqa: F401

TEXTS = ["", "\ud800", "星野\0\udfff", "\0", "啊" * 350_000, "9" * 5000, "-1"]
# As JSON spells them. Python reads no integer of more than 4,300 digits, and no float of more than 308.
VALUES = [
    *map(json.dumps, TEXTS),
    *(
        "null",
        "true",
        "-1",
        "0.5",
        "1e308",
        "1e999",
        "NaN",
        str(2**63),
        "9" * 400,
        "-" + "9" * 4300,
        "9" * 4301,
    ),
    *("[]", "[null]", "{}", '{"\\ud800": 1}', "[" * 900 + "]" * 900),
]
HOLE = "<hole>"


def with_holes(value):
    """The value with each of its parts in turn taken out."""
    yield HOLE
    if isinstance(value, dict):
        for name, field in value.items():
            yield from (value | {name: holed} for holed in with_holes(field))
    elif isinstance(value, list):
        for entry in value:
            yield from ([holed] for holed in with_holes(entry))


def variations(operation):
    def address(parts):
        path = operation.path.format_map(operation.in_path | parts)
        return f"{path}?" + "&".join(
            f"{name}={(operation.in_query | parts)[name]}" for name in operation.in_query
        )

    odd_parts = [quote(text[:20_000], errors="surrogatepass") for text in TEXTS] + [2**63, "9" * 400, "%ff"]
    sound = operation.body if isinstance(operation.body, str) else json.dumps(operation.body)
    for name in operation.in_path | operation.in_query:
        yield from ((address({name: part}), sound) for part in odd_parts)
    if isinstance(operation.body, str):
        for part in ("nmsl", "1.5", ",1,", ",0,", "83dcefb7", ",7"):
            for text in (*TEXTS, "1e308", "nan", "&#xd800;", "&#0;"):
                yield address({}), sound.replace(part, text).encode(errors="surrogatepass")
    elif operation.body is not None:
        for holed in map(json.dumps, with_holes(operation.body)):
            yield from ((address({}), holed.replace(f'"{HOLE}"', value)) for value in VALUES)


@pytest.mark.parametrize("operation", [one for one in VARIED if next(variations(one), None)], ids=str)
def test_odd_input_gets_an_answer_or_a_cause(stranger, headers, operation):  # noqa: F811
    faults = []
    for address, body in variations(operation):
        reply = stranger.open(
            address, method=operation.method, headers=headers, data=body, content_type="application/json"
        )
        if reply.status_code not in (200, 202, 400, 403, 404, 405, 413):
            faults.append((reply.status_code, address[:80], body[:400]))
        elif reply.status_code >= 400:
            assert 0 < len(reply.json["message"]) < 500
        else:
            json.loads(reply.text, parse_constant=pytest.fail)
    assert not faults
    # What was taken must not spoil what comes after.
    backup = stranger.get("/v1/backup", headers=headers)
    assert stranger.post("/v1/restore", data=backup.data, headers=headers).status_code == 200
    for address in ("/v1/rules/export?format=xml", "/v1/lines?stream=room-1", "/v1/lines?stream=video-1"):
        assert stranger.get(address, headers=headers).status_code == 200
    assert stranger.post("/v1/check", json={"items": [{"text": "42"}]}, headers=headers).status_code == 200
