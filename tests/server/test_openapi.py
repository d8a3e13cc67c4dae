"""The daemon against docs/openapi.yaml. LOCALGUARD_FUZZ_EXAMPLES=1000 makes a long run of it."""

import os
import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from localguard.core import limits
from localguard.core.categories import DEFAULT_LEVELS
from localguard.server.guards import OPEN_ENDPOINTS
from tests.server.conftest import PORT
from tests.server.openapi import DOCUMENT, OPERATIONS, VARIED, headers  # noqa: F401

# The fuzzer keeps the token that it is given.
CONFIG = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT, config=CONFIG)
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("LOCALGUARD_FUZZ_EXAMPLES", 4))


def test_the_document_is_valid_and_lists_exactly_the_routes(app):
    SCHEMA.validate()
    assert {(operation.method, operation.path, operation.is_open) for operation in OPERATIONS} == {
        (method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), rule.endpoint in OPEN_ENDPOINTS)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def test_the_document_names_the_categories_and_limits():
    assert DOCUMENT["components"]["schemas"]["Category"]["enum"] == list(DEFAULT_LEVELS)
    stated = re.findall(r"\d[\d,]*\d", DOCUMENT["info"]["description"])
    names = "REQUEST_ITEMS REQUEST_VALUES OBJECT_FIELDS RULES REGEXES OVERRIDES NAMES ALIASES NAME_CHARACTERS"
    assert stated == ["413", "32", *(f"{getattr(limits, name):,}" for name in names.split())]


@pytest.mark.parametrize("operation", VARIED, ids=str)
def test_every_answer_conforms(app, headers, operation):  # noqa: F811
    described = SCHEMA[operation.path][operation.method]

    def send(case):
        reply = case.call(app=app, headers=headers | {"Host": f"127.0.0.1:{PORT}"})
        case.validate_response(reply, checks=CHECKS)
        assert reply.status_code != 401
        return reply.status_code

    media_type = "application/octet-stream" if isinstance(operation.body, str) else "application/json"
    body = {} if operation.body is None else {"body": operation.body, "media_type": media_type}
    status = send(described.Case(path_parameters=operation.in_path, query=operation.in_query, **body))
    # These two need a code or a link that the daemon gave out.
    assert status in (200, 202) or operation.path in ("/v1/waiting/{code}", "/v1/visit")

    if operation.in_path or operation.in_query or body:
        valid, invalid = (described.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(valid | invalid)
        def fuzz(case):
            send(case)

        fuzz()
