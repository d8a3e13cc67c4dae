"""What must hold for any bytes. A reader may refuse them only with a `BadInputError`."""

import codecs
import functools
import io
import json
import random
import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem
from localguard.core.verdict import Verdict
from localguard.formats import lines as line_format
from localguard.formats import xml as xml_format
from localguard.formats.artplayer import ArtPlayer
from localguard.formats.ass import Ass
from localguard.formats.base import Hints
from localguard.formats.comments import Comments
from localguard.formats.content import Content
from localguard.formats.dandanplay import Dandanplay
from localguard.formats.decoded_segment import DecodedSegment
from localguard.formats.dplayer import DPlayer
from localguard.formats.item_list import ItemList
from localguard.formats.json_lines import JsonLines
from localguard.formats.records import cut, edited
from localguard.formats.segment import read_segment
from localguard.formats.table import Table
from localguard.formats.text import PlainText
from localguard.rules.backup_file import read_backup
from localguard.rules.blocklist import read_blocklist, write_blocklist
from localguard.rules.drafts import sort_out
from localguard.storage.backup import backup_text, make_backup, restore_backup
from localguard.storage.store import Store
from localguard.text.normalisation import (
    MAX_JUDGED_CHARACTERS,
    fold_characters,
    normalise,
    original_spans,
    own_words,
)
from tests.formats.reading import filtered, items


def xml(data):
    records = _same_in_any_chunks(xml_format, xml_format.stream_xml, data)
    if records is None:
        return
    _check_ranges(records, data)
    for item, (start, end) in records:
        assert data.startswith(b"<d", start)
        try:
            element = ElementTree.fromstring(data[start:end])
        except (ElementTree.ParseError, ValueError):
            continue
        # Where a strict parser finds plain text, it is the same text.
        if item.mode != 7 and b"\r" not in data and data.count(b"<", start, end) <= 2:
            assert item.text == (element.text or "")


def segment(data):
    try:
        records = list(read_segment(data))
    except BadInputError:
        return
    _check_ranges(records, data)
    rest = read_segment(cut(data, [record.byte_range for record in records[::2]]))
    assert [record.item for record in rest] == [record.item for record in records[1::2]]


def lines(data):
    _same_in_any_chunks(line_format, line_format.lines_in, data)
    as_text, as_json = _records(PlainText(Content.of(data))), _records(JsonLines(Content.of(data)))
    try:
        text = io.StringIO(data.removeprefix(codecs.BOM_UTF8).decode(), newline=None)
    except UnicodeDecodeError:
        assert as_text is as_json is None
        return
    expected = [(str(number), line.rstrip("\n")) for number, line in enumerate(text, 1) if line.strip()]
    assert [(item.id, item.text) for item, _ in as_text] == expected
    _check_ranges(as_json, data)
    for (item, _), (number, _) in zip(as_json, expected, strict=True):
        assert not isinstance(item, BadItem) or item.error.startswith(f"line {number}: ")


def _round_trip(form):
    """What is not hidden is read again from the edited file, and valid JSON stays valid."""

    def target(data):
        try:
            document = form.recognise(Content.of(data), Hints(".csv"))
        except BadInputError:
            return
        if not document or not (records := _records(document)):
            return
        rng = random.Random(data)
        verdicts = [Verdict(item, rng.random() < 0.5, count=rng.choice((1, 12))) for item, _ in records]
        for verdict in verdicts:
            verdict.hide &= not isinstance(verdict.item, BadItem)
            json.dumps(verdict.as_json(), allow_nan=False)
        edits = list(document.edits(zip(records, verdicts, strict=True)))
        edges = [0, *(edge for edit in edits for edge in edit[:2]), len(data)]
        assert edges == sorted(edges)
        document.content = Content.of(written := edited(data, edits))
        left = [record.item.text for record in document.records()]
        assert _is_json(written) or not _is_json(data) or not written.strip() or not left
        if form is not Ass:
            for verdict in verdicts:
                is_changed = verdict.hide or verdict.count > 1
                assert is_changed or isinstance(verdict.item, BadItem) or verdict.item.text in left

    return target


def any_file(data):
    """Through unpacking, decoding and the choice of a format."""
    try:
        found = items(data)
    except BadInputError:
        return
    assert filtered(data, lambda *_: False) == data
    filtered(data, lambda index, _: index % 2 == 1, dict.fromkeys(range(len(found)), 2))


def blocklist(data):
    try:
        rules, _ = sort_out(read_blocklist(data))
    except BadInputError:
        return
    for form in ("json", "xml"):
        content, skipped = write_blocklist(rules, form)
        left_out = {entry.pattern for entry in skipped}
        # A list has no room for notes.
        kept = [replace(rule, note="") for rule in rules if rule.pattern not in left_out]
        assert read_blocklist(content.encode()) == kept


def backup(data):
    store = _store()[0]
    before = make_backup(store)
    try:
        restore_backup(store, read_backup(data))
    except BadInputError:
        assert make_backup(store) == before
        return
    saved = make_backup(store)
    restore_backup(store, read_backup(backup_text(saved).encode()))
    assert make_backup(store) == saved


def normaliser(data):
    text = data.decode(errors="surrogateescape")
    for kind in ("danmaku", "comment"):
        normal, (start, end) = normalise(text, kind), own_words(text, kind)
        assert len(normal) <= MAX_JUDGED_CHARACTERS
        normal.encode()
        assert "  " not in normal
        last = start
        for place, character in enumerate(normal[:40]):
            ((first, after),) = original_spans(text, kind, [(place, place + 1)])
            assert last <= first == after - 1 < end
            assert character in fold_characters(text[first])
            last = first
        if normal:
            ((first, after),) = original_spans(text, kind, [(0, len(normal))])
            assert start <= first <= last < after <= end


_FORMATS = {
    "ass": Ass,
    "dandanplay": Dandanplay,
    "dplayer": DPlayer,
    "artplayer": ArtPlayer,
    "decoded": DecodedSegment,
    "items": ItemList,
    "replies": Comments,
    "table": Table,
}
TARGETS = {
    target.__name__: target for target in (xml, segment, lines, any_file, blocklist, backup, normaliser)
}
TARGETS |= {name: _round_trip(form) for name, form in _FORMATS.items()}


def _records(document):
    with suppress(BadInputError):
        return list(document.records())


def _is_json(data):
    with suppress(ValueError, RecursionError):
        return json.loads(data) is not None


def _same_in_any_chunks(module, read, data):
    """The records, or None if the bytes are refused."""
    cuts = sorted(random.Random(data).choices(range(len(data) + 1), k=len(data) // 8 + 1))
    chunks = [data[start:end] for start, end in pairwise([0, *cuts, len(data)])]

    def outcome(pieces):
        with suppress(BadInputError):
            return list(read(pieces))

    # A small limit makes the reader let go of bytes, as a large file does.
    with patch.object(module, "RECORD_BYTES", 16 + len(data) % 80):
        assert outcome(chunks) == outcome([data])
    return outcome([data])


def _check_ranges(records, data):
    edges = [0, *(edge for record in records for edge in record.byte_range), len(data)]
    assert edges == sorted(edges)
    assert all(start < end for _, (start, end) in records)
    for record in records:
        json.dumps(Verdict(record.item).as_json(), allow_nan=False)


@functools.cache
def _store():
    folder = tempfile.TemporaryDirectory()
    return Store(Path(folder.name)), folder
