"""The commands that save and restore all that the viewer has chosen."""

from pathlib import Path

import click

from localguard.cli.terminal import print_document, read_input, say
from localguard.core.errors import BadInputError, LocalGuardError
from localguard.core.messages import Message, reason
from localguard.rules.backup_file import read_backup
from localguard.storage.backup import backup_text, make_backup, restore_backup
from localguard.storage.files import write_atomically
from localguard.storage.store import Store
from localguard.system.folders import data_folder


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", metavar="OUT", type=click.Path(path_type=Path), help="Default: standard output."
)
def backup(file: Path | None, output: Path | None) -> None:
    """Write all settings, names, rules and corrections to one file."""
    store, output = Store(data_folder(), read_only=True), output or file
    text = backup_text(make_backup(store))
    if output is None or str(output) == "-":
        print_document(text)
        return
    if output.is_file() and output.stat().st_size:
        _protect_earlier_backup(store, output, text.encode())
    try:
        write_atomically(output, text.encode(), private=True)
    except OSError as error:
        raise LocalGuardError(
            Message("Cannot write {path}: {cause}.", path=output, cause=reason(error))
        ) from None


def _protect_earlier_backup(store: Store, earlier: Path, content: bytes) -> None:
    if lost := store.lost_file():
        cause = Message("the saved data was lost with {path}", path=lost)
    elif not store.exists():
        cause = Message("nothing is saved in {folder}", folder=store.path.parent)
    else:
        return
    if earlier.read_bytes() != content:
        raise LocalGuardError(
            Message(
                "{path} was left as it is: {cause}, so this file may be the only copy. Restore it, or "
                "back up under another name.",
                path=earlier,
                cause=cause,
            )
        )


@click.command()
@click.argument("file")
def restore(file: str) -> None:
    """Replace all settings, names, rules and corrections with a backup's."""
    data = read_input(file)
    try:
        contents = read_backup(data)
        previous = restore_backup(Store(data_folder()), contents)
    except BadInputError as error:
        raise BadInputError(Message("{name}: {cause}", name=file, cause=error)) from None
    say(Message("Restored the settings, the names and {count} rules.", count=len(contents.rules)))
    if previous:
        say(Message("What they replaced is in {path}.", path=previous))
