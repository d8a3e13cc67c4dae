"""The commands for the viewer's rules. A running daemon follows them at once."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from localguard.cli.language import term, translated
from localguard.cli.terminal import padded, print_document, read_input, say, warn, write_output
from localguard.core.errors import BadInputError
from localguard.core.messages import Message
from localguard.core.rule import SURFACES, TYPES, Rule, Skipped
from localguard.rules.blocklist import Format, count_regex_like_words, read_blocklist, write_blocklist
from localguard.rules.drafts import parse_draft, sort_out
from localguard.rules.saved import SavedRules
from localguard.storage.store import Store
from localguard.system.folders import data_folder

_output_option = click.option(
    "-o", "--output", metavar="OUT", type=click.Path(path_type=Path), help="Default: standard output."
)


@click.group()
def rules() -> None:
    """Block and allow by word, regex, sender, name or example."""


@rules.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE…")
@click.option("--flash", is_flag=True, help="Read keywords as regexes, as lists for the Flash player need.")
def import_lists(files: Sequence[str], flash: bool) -> None:
    """Add blocklists: the player's XML or JSON, or text with one word or /regex/ a line.

    Their words and regexes apply to video danmaku only. If a file cannot be read, nothing is added.
    """
    entries: list[Rule | Skipped] = []
    for name in files:
        data = read_input(name)
        with _naming(name):
            entries += read_blocklist(data, words_are_regexes=flash)
    drafts, refused = sort_out(entries)
    added, duplicates, *_ = _saved_rules().add(drafts)
    _report(refused + duplicates)
    say(
        Message(
            "Added {added} of {total} rules; skipped {skipped}.",
            added=len(added),
            total=len(entries),
            skipped=len(refused) + len(duplicates),
        )
    )
    if count := count_regex_like_words(added):
        warn(
            Message(
                "Note: {count} of the keywords look like regexes, but the player takes them literally, and "
                "so does LocalGuard. If the list was written for the Flash player, import it with --flash.",
                count=count,
            )
        )


@rules.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@_output_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "xml"], case_sensitive=False),
    help="Default: xml for a file named *.xml, otherwise json.",
)
def export(file: Path | None, output: Path | None, form: Format | None) -> None:
    """Write the rules as a blocklist for the player. `localguard backup` keeps those that it cannot hold."""
    output = output or file
    is_named_xml = output is not None and output.suffix.lower() == ".xml"
    content, skipped = write_blocklist(
        _saved_rules(read_only=True).rules()[0], form or ("xml" if is_named_xml else "json")
    )
    _deliver(content, output)
    _report(skipped)


@rules.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one rule a line, with every field.")
def list_rules(as_json: bool) -> None:
    """Show every rule, with its id."""
    for rule in _saved_rules(read_only=True).rules()[0]:
        say(json.dumps(rule.as_json(), ensure_ascii=False) if as_json else _row(rule), flush=False)


@rules.command()
@click.argument("rule_type", type=click.Choice(TYPES))
@click.argument("pattern")
@click.option("--allow", is_flag=True, help="Show what it matches, whatever else would hide it.")
@click.option("--on", multiple=True, type=click.Choice(SURFACES), help="Repeatable. Default: everywhere.")
def add(rule_type: str, pattern: str, allow: bool, on: Sequence[str]) -> None:
    """Add one rule.

    A sender is a danmaku's hash, a user is a uid, a name is a word in the author's name, and `like` takes an
    example line.
    """
    action = "allow" if allow else "block"
    draft = parse_draft({"type": rule_type, "pattern": pattern, "action": action, "surfaces": on or None})
    if isinstance(draft, Skipped):
        raise BadInputError(Message("This cannot be a rule: {cause}.", cause=draft.reason))
    added, skipped, replaced, _ = _saved_rules().add([draft])
    _report(skipped)
    for rule in added:
        say(Message("Added {rule}", rule=_row(rule)))
    for rule in replaced:
        say(Message("Removed {rule}", rule=_row(rule)))


@rules.command()
@click.argument("ids", nargs=-1, required=True, type=int, metavar="ID…")
def remove(ids: Sequence[int]) -> None:
    """Remove rules by the ids that `list` shows."""
    saved_rules = _saved_rules()
    if unknown := set(ids) - {rule.id for rule in saved_rules.rules()[0]}:
        raise BadInputError(Message("No rule has the id {id}. Nothing was removed.", id=min(unknown)))
    for rule in saved_rules.remove(ids):
        say(Message("Removed {rule}", rule=_row(rule)))


def _saved_rules(*, read_only: bool = False) -> SavedRules:
    return SavedRules(Store(data_folder(), read_only=read_only))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise BadInputError(Message("{name}: {cause}", name=name, cause=error)) from None


def _deliver(content: str, output: Path | None) -> None:
    if output is None or str(output) == "-":
        print_document(content)
    else:
        write_output(output, content.encode())


def _report(skipped: Iterable[Skipped]) -> None:
    for entry in skipped:
        warn(Message("Skipped {pattern}  ({cause})", pattern=entry.pattern, cause=entry.reason))


def _row(rule: Rule) -> str:
    state = Message("on") if rule.enabled else Message("off")
    cells = [padded(translated(state), 3), term(rule.action), padded(term(rule.type), 6)]
    row = "  ".join([f"{rule.id:>5}", *cells, padded(",".join(map(term, rule.surfaces)), 20), rule.pattern])
    remarks = dict.fromkeys(filter(None, (rule.person, rule.line, rule.note)))
    return row + "".join(f"  ({remark})" for remark in remarks)
