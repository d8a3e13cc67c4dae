"""Reading a request's JSON, and answering every failure in JSON."""

import json
from typing import Any, TypeVar

from flask import Flask, Response, current_app, request
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from localguard.core.errors import BadInputError, LimitError, ModelError, StoreError
from localguard.core.item import describe
from localguard.core.limits import (
    REQUEST_ITEMS,
    REQUEST_TOO_LARGE,
    REQUEST_VALUES,
    check_field_count,
    holds_more_values,
)
from localguard.storage.tokens import RevokedError

Body = TypeVar("Body", bound=BaseModel)


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def read_body(shape: type[Body]) -> Body:
    # A page can send a form or plain text without asking first, but not JSON.
    if not request.is_json:
        raise Refusal(415, "not_json", "Send JSON, with the header Content-Type: application/json.")
    try:
        text = request.get_data(cache=False).decode("utf-8-sig", "surrogatepass")
        if holds_more_values(text, REQUEST_VALUES):
            raise LimitError(
                f"A request holds at most {REQUEST_ITEMS:,} items, and {REQUEST_VALUES:,} values in all. "
                "Send them in parts."
            )
        body = json.loads(text, object_hook=check_field_count)
    except (json.JSONDecodeError, UnicodeError):
        raise BadInputError("The body is not valid JSON in UTF-8.") from None
    except (ValueError, RecursionError):
        raise BadInputError("The body is nested too deeply, or holds too long a number.") from None
    if not isinstance(body, dict):
        raise BadInputError("The body must be a JSON object.")
    return validated(shape, body)


def validated(shape: type[Body], fields: dict[str, Any]) -> Body:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise BadInputError(describe(error)) from None


def error_body(code: str, message: str) -> bytes:
    return json.dumps({"error": code, "message": message}).encode()


def answer_errors_in_json(app: Flask) -> None:
    app.register_error_handler(Exception, _answer)


def _answer(error: Exception) -> Response:
    match error:
        case Refusal():
            status, code, message = error.status, error.code, str(error)
        case RevokedError():
            status, code, message = 401, "bad_token", "This token has been revoked."
        case LimitError():
            status, code, message = 413, "too_large" if error.code == "bad_input" else error.code, str(error)
        case RequestEntityTooLarge():
            status, code, message = 413, "too_large", REQUEST_TOO_LARGE
        case BadInputError():
            status, code, message = 400, error.code, str(error)
        case StoreError():
            status, code, message = 503, "store_unavailable", str(error)
        case ModelError():
            status, code, message = 503, "model_unavailable", str(error)
        case HTTPException():
            status, code, message = (
                error.code or 400,
                error.name.lower().replace(" ", "_"),
                error.description or "",
            )
        case _:
            current_app.logger.error("%s failed", request.endpoint, exc_info=error)
            status, code, message = (
                500,
                "internal",
                "LocalGuard failed. Its window or its log shows why; please report it.",
            )
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return Response(error_body(code, message), status, headers, mimetype="application/json")
