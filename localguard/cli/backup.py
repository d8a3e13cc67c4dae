"""The commands that save and restore all that the viewer has chosen."""

from pathlib import Path

import click

from localguard.cli.terminal import read_input
from localguard.core.errors import BadInputError, LocalGuardError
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
        click.echo(text, nl=False)
        return
    if output.is_file() and output.stat().st_size:
        _protect_earlier_backup(store, output, text.encode())
    try:
        write_atomically(output, text.encode(), private=True)
    except OSError as error:
        raise LocalGuardError(f"Cannot write {output}: {error.strerror}.") from None


def _protect_earlier_backup(store: Store, earlier: Path, content: bytes) -> None:
    if lost := store.lost_file():
        cause = f"the saved data was lost with {lost}"
    elif not store.exists():
        cause = f"nothing is saved in {store.path.parent}"
    else:
        return
    if earlier.read_bytes() != content:
        raise LocalGuardError(
            f"{earlier} was left as it is: {cause}, so this file may be the only copy. "
            "Restore it, or back up under another name."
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
        raise BadInputError(f"{file}: {error}") from None
    click.echo(f"Restored the settings, the names and {len(contents.rules)} rules.")
    if previous:
        click.echo(f"What they replaced is in {previous}.")
