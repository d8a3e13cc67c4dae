"""One file for everything that the viewer has chosen: settings, names, rules, corrections. Never tokens."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from localguard.core.errors import BadInputError
from localguard.core.item import describe
from localguard.core.limits import NAMES, check_draft_count
from localguard.core.rule import Rule, Skipped
from localguard.core.settings import ProtectedName, Settings, SettingsChange, name_key, tidy_name
from localguard.formats.documents import document_json, document_text
from localguard.rules.drafts import parse_draft
from localguard.storage.files import write_atomically
from localguard.storage.names import replace_names
from localguard.storage.rules import read_rules, replace_rules
from localguard.storage.store import Store, read_settings, write_settings

# Version 1 has no names.
_VERSION = 2
_SECTIONS = {"localguard_backup", "settings", "rules"}


class Restored(NamedTuple):
    rules: int
    # A backup of what the restore replaced, if it changed anything.
    previous: Path | None


def make_backup(store: Store) -> dict[str, Any]:
    with store.reading() as database:
        return _backup(read_settings(database)[0], read_rules(database))


def backup_text(backup: dict[str, Any]) -> str:
    return json.dumps(backup, ensure_ascii=False, indent=1) + "\n"


def restore_backup(store: Store, data: bytes) -> Restored:
    """Replaces all settings, names and rules, or nothing."""
    settings, names, rules = _read(data)
    previous = store.path.with_name("before-restore.json")
    with store.transaction() as database:
        replaced = _backup(read_settings(database)[0], read_rules(database))
        database.execute("DELETE FROM levels")
        database.execute("DELETE FROM overrides")
        write_settings(database, SettingsChange(enabled=Settings.enabled, comments=Settings.comments))
        write_settings(database, settings)
        replace_names(database, names)
        replace_rules(database, rules)
        # Restoring one file twice must not overwrite the only copy of what was there at first.
        if replaced == _backup(read_settings(database)[0], read_rules(database)):
            return Restored(len(rules), None)
        write_atomically(previous, backup_text(replaced).encode())
    return Restored(len(rules), previous)


def _backup(settings: Settings, rules: list[Rule]) -> dict[str, Any]:
    drafts = [{name: value for name, value in rule.as_json().items() if name != "id"} for rule in rules]
    names = [entry.model_dump(mode="json") for entry in settings.names]
    return {"localguard_backup": _VERSION, "settings": settings.as_json(), "names": names, "rules": drafts}


def _read(data: bytes) -> tuple[SettingsChange, list[ProtectedName], list[Rule]]:
    text = document_text(data)
    backup = document_json(text) if text.startswith("{") else {}
    version = backup.get("localguard_backup")
    if type(version) is not int:
        raise BadInputError(
            "This is not a LocalGuard backup. If it is a player's blocklist, import it.", "not_a_backup"
        )
    if version > _VERSION:
        raise BadInputError("This backup was made by a newer LocalGuard. Update this one.", "newer_backup")
    if backup.keys() - {"names"} != _SECTIONS or not isinstance(backup["rules"], list):
        raise _damaged('it must hold "settings" and a list of "rules", and besides them only "names"')
    try:
        settings = SettingsChange.model_validate(backup["settings"])
    except ValidationError as error:
        raise _damaged(f"settings: {describe(error)}") from None
    check_draft_count(backup["rules"])
    rules = []
    for number, fields in enumerate(backup["rules"], 1):
        draft = parse_draft(fields)
        if isinstance(draft, Skipped):
            raise _damaged(f"rule {number}: {draft.reason}")
        rules.append(draft)
    return settings, _read_names(backup.get("names", [])), rules


def _read_names(entries: Any) -> list[ProtectedName]:
    if not isinstance(entries, list) or len(entries) > NAMES:
        raise _damaged(f'"names" must be a list of at most {NAMES} names')
    names: dict[str, ProtectedName] = {}
    for number, fields in enumerate(entries, 1):
        try:
            entry = ProtectedName.model_validate(fields)
            first = names.get(name_key(entry.name), entry)
            names[name_key(entry.name)] = tidy_name(first.name, first.aliases + entry.aliases)
        except ValidationError as error:
            raise _damaged(f"name {number}: {describe(error)}") from None
        except BadInputError as error:
            raise _damaged(f"name {number}: {str(error).rstrip('.')}") from None
    return list(names.values())


def _damaged(fault: str) -> BadInputError:
    return BadInputError(f"The backup cannot be used, and nothing was changed: {fault}.", "damaged_backup")
