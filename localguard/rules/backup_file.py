"""Reads and checks a backup's file. It is in this package because only here can its rules be checked."""

from typing import Any

from pydantic import ValidationError

from localguard.core.errors import BadInputError
from localguard.core.item import describe
from localguard.core.limits import NAMES, check_draft_count
from localguard.core.messages import Message
from localguard.core.rule import Skipped
from localguard.core.settings import ProtectedName, SettingsChange, name_key, tidy_name
from localguard.formats.documents import document_json, document_text
from localguard.rules.drafts import parse_draft
from localguard.storage.backup import OLDEST_VERSION, VERSION, Backup

_SECTIONS = {"localguard_backup", "settings", "rules"}


def read_backup(data: bytes) -> Backup:
    text = document_text(data)
    backup = document_json(text) if text.startswith("{") else {}
    version = backup.get("localguard_backup")
    if type(version) is not int:
        raise BadInputError(
            "This is not a LocalGuard backup. If it is a player's blocklist, import it.", "not_a_backup"
        )
    if version > VERSION:
        raise BadInputError("This backup was made by a newer LocalGuard. Update this one.", "newer_backup")
    if version < OLDEST_VERSION:
        raise _damaged(
            Message("its version must be at least {oldest_version}", oldest_version=OLDEST_VERSION)
        )
    if backup.keys() - {"names"} != _SECTIONS or not isinstance(backup["rules"], list):
        raise _damaged(
            Message('it must hold "settings" and a list of "rules", and besides them only "names"')
        )
    try:
        settings = SettingsChange.model_validate(backup["settings"])
    except ValidationError as error:
        raise _damaged(Message("settings: {cause}", cause=describe(error))) from None
    check_draft_count(backup["rules"])
    rules = []
    for number, fields in enumerate(backup["rules"], 1):
        draft = parse_draft(fields)
        if isinstance(draft, Skipped):
            raise _damaged(Message("rule {number}: {cause}", number=number, cause=draft.reason))
        rules.append(draft)
    return Backup(settings, _read_names(backup.get("names", [])), rules)


def _read_names(entries: Any) -> list[ProtectedName]:
    if not isinstance(entries, list) or len(entries) > NAMES:
        raise _damaged(Message('"names" must be a list of at most {names} names', names=NAMES))
    names: dict[str, ProtectedName] = {}
    for number, fields in enumerate(entries, 1):
        try:
            entry = ProtectedName.model_validate(fields)
            first = names.get(name_key(entry.name), entry)
            names[name_key(entry.name)] = tidy_name(first.name, first.aliases + entry.aliases)
        except ValidationError as error:
            raise _damaged(Message("name {number}: {cause}", number=number, cause=describe(error))) from None
        except BadInputError as error:
            raise _damaged(Message("name {number}: {cause}", number=number, cause=error)) from None
    return list(names.values())


def _damaged(fault: str) -> BadInputError:
    return BadInputError(
        Message("The backup cannot be used, and nothing was changed: {fault}", fault=fault), "damaged_backup"
    )
