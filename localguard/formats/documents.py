"""Small files that are read whole: blocklists and backups."""

import json
from typing import Any

from localguard.core.errors import BadInputError, LimitError
from localguard.core.limits import REQUEST_BYTES, RULES, check_field_count, holds_more_values
from localguard.core.messages import Message
from localguard.formats.encoding import decode

# Parsed, a value weighs up to fifty times its bytes. A rule is at most fifteen values.
MOST_VALUES = 25 * RULES
TOO_MANY_VALUES = Message(
    "The limit is {rules:,} rules, and the file holds far more entries. Nothing was changed.", rules=RULES
)


def document_text(data: bytes) -> str:
    if len(data) > REQUEST_BYTES:
        raise LimitError("The file is larger than 32 MB, the limit for a blocklist or a backup.")
    return decode(data).text.strip()


def document_json(text: str) -> Any:
    if holds_more_values(text, MOST_VALUES):
        raise LimitError(TOO_MANY_VALUES)
    try:
        return json.loads(text, strict=False, object_hook=check_field_count)
    except json.JSONDecodeError as error:
        position = Message("line {line}, column {column}", line=error.lineno, column=error.colno)
        raise BadInputError(
            Message(
                "The file is not valid JSON at {position}: {cause}.",
                position=position,
                cause=Message(error.msg),
            ),
            "bad_json",
        ) from None
    except (ValueError, RecursionError):
        raise BadInputError(
            "The file's JSON is nested too deeply, or holds too long a number.", "bad_json"
        ) from None
