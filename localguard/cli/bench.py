"""The command that measures LocalGuard on this computer."""

import json
from itertools import islice
from pathlib import Path

import click

from localguard.cli.language import translated
from localguard.cli.models import chosen_options, shared_options
from localguard.cli.terminal import padded, say
from localguard.core.errors import BadInputError
from localguard.core.item import Item
from localguard.core.limits import REQUEST_BYTES, REQUEST_ITEMS
from localguard.core.messages import Message
from localguard.formats.reading import source_of
from localguard.formats.segment import Segment
from localguard.formats.xml import Xml
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
@shared_options
def bench(file: Path, as_json: bool) -> None:
    """Measure speed and memory on the lines of FILE, with default settings and a cold cache."""
    # Only here, so that the daemon starts without it.
    from localguard.cli.measuring.measuring import measure

    with file.open("rb") as opened, source_of(opened, str(file)) as source:
        items = [record.item for record in islice(source.records(), REQUEST_ITEMS + 1)]
        content = source.format.content
        is_small = content.size <= REQUEST_BYTES and len(items) <= REQUEST_ITEMS
        is_reply = is_small and isinstance(source.format, Xml | Segment)
        reply = content.read(0, content.size) if is_reply else None
    texts = [item.text[:MAX_JUDGED_CHARACTERS] for item in items if isinstance(item, Item)]
    if not texts:
        raise BadInputError(Message("{name} holds no line to measure with.", name=file))

    folder, device = chosen_options()
    figures = measure(texts, reply, ["--models", str(folder), "--device", device])
    if as_json:
        say(json.dumps(figures._asdict()))
        return
    for name, figure in figures.rows():
        say(padded(translated(name), 46) + translated(figure))
