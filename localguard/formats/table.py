"""CSV and TSV, as comment exporters and spreadsheets write them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, Self

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints, UnknownFormatError
from localguard.formats.content import Content
from localguard.formats.headings import are_danmaku, plain, role_of
from localguard.formats.lines import Line, in_line, lines_in
from localguard.formats.records import RECORD_TOO_LARGE, ByteRange, Edit, Record, count_mark, number_in
from localguard.formats.unknown import kind_of

_SEPARATORS = ",\t;|，；"
_SUFFIXES = (".csv", ".tsv", ".tab")
# How far down the header may stand, and how many rows show the shape of a table.
_OPENING_ROWS = 30


class _Row(NamedTuple):
    cells: list[str]
    # Of its first line.
    number: int
    byte_range: ByteRange


class _Header(NamedTuple):
    separator: str
    # Empty in a table that has none.
    row: _Row


class Table(Format):
    name = Message("a table")

    def __init__(self, content: Content, header: _Header, column: int) -> None:
        super().__init__(content)
        self._separator, self._header, self._column = *header, column
        self.suffixes = (".tsv", ".tab", ".txt") if self._separator == "\t" else (".csv", ".txt")
        self._kind = "danmaku" if are_danmaku(self._header.cells) else "comment"
        roles = [role_of(heading) for heading in self._header.cells]
        self._roles = {role: roles.index(role) for role in roles if role}

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        if kind_of(content.head):
            return None
        is_named = hints.suffix in _SUFFIXES
        openings = {separator: _opening_rows(content, separator) for separator in _SEPARATORS}
        header = _header(openings, hints.column, is_named or hints.column is not None)
        separator = (
            header.separator if header else max(_SEPARATORS, key=lambda each: _evenness(openings[each]))
        )
        rows = openings[separator]
        if hints.column and hints.column.isdecimal() and int(hints.column[:9]) and rows:
            none = _Row([], 0, (0, 0))
            return cls(content, header or _Header(separator, none), int(hints.column[:9]) - 1)
        if header:
            return cls(content, header, _text_column(header.row.cells, hints.column))
        if rows and (is_named or hints.column or _is_grid(rows, separator)):
            raise _no_column(max(rows, key=lambda row: len(row.cells)).cells, hints.column)
        return None

    def records(self) -> Iterator[Record]:
        parents = self._parents()
        for row in self._body():
            item = self._item(row, parents)
            if isinstance(item, BadItem) or item.text.strip():
                yield Record(item, row.byte_range)

    def count_edit(self, record: Record, count: int) -> Edit | None:
        separator = re.escape(self._separator)
        quoted, bare = r' *+"(?:[^"]|"")*+', rf"[^{separator}\r\n]*+"
        before = rf'(?:(?:{quoted}")?{bare}{separator}){{{self._column}}}'
        text = re.match(rf'{before}(?:{quoted}(?=")|{bare})', self.content.read(*record.byte_range).decode())
        if text is None:
            return None
        end = record.byte_range[0] + len(text[0].encode())
        return Edit(end, end, count_mark(count))

    def _body(self) -> Iterator[_Row]:
        """An exporter that appends to its file writes the header again."""
        for row in _rows(lines_in(self.content.chunks()), self._separator, self._header.number):
            if row.cells != self._header.cells:
                yield row

    def _parents(self) -> dict[str, str]:
        """The texts that are replied to, by id."""
        if not {"id", "parent"} <= self._roles.keys():
            return {}
        wanted = {self._name(row, "parent") for row in self._body()} - {"", "0"}
        rows = (row for row in self._body() if self._column < len(row.cells))
        return {name: row.cells[self._column] for row in rows if (name := self._name(row, "id")) in wanted}

    def _item(self, row: _Row, parents: dict[str, str]) -> Item | BadItem:
        cells, width = row.cells, len(self._header.cells)
        if self._column >= len(cells):
            cause = Message("the row ends before column {column}", column=self._column + 1)
            return BadItem(in_line(row.number, cause))
        text = cells[self._column]
        if width and any(map(str.strip, cells[width:])):
            if self._column < width - 1:
                cause = Message("the row has more cells than the header, so its text is uncertain")
                return BadItem(in_line(row.number, cause))
            # Written without quotes.
            text = self._separator.join(cells[self._column :])
        fields: dict[str, Any] = {
            "text": text.replace("\r\n", "\n"),
            "id": self._name(row, "id") or str(row.number),
            "kind": self._kind,
            "sender": self._name(row, "sender"),
            "parent": parents.get(self._name(row, "parent")),
        }
        level = number_in(self._cell(row, "level").lower().removeprefix("lv"))
        if (name := self._cell(row, "name")) or level is not None:
            fields["author"] = {"name": name[:200], "level": int(level or 0) if level in range(7) else None}
        if self._kind == "danmaku":
            fields |= {
                role: int(value) for role in ("mode", "pool") if (value := number_in(self._cell(row, role)))
            }
            fields["time"] = self._time(row)
        return parse_item(fields)

    def _time(self, row: _Row) -> float | None:
        if (milliseconds := number_in(self._cell(row, "milliseconds").replace(",", ""))) is not None:
            return milliseconds / 1000
        seconds = 0.0
        for part in re.split("[:：]", self._cell(row, "seconds")):
            if (value := _typed_number(part)) is None:
                return None
            seconds = seconds * 60 + value
        return number_in(seconds)

    def _cell(self, row: _Row, role: str) -> str:
        column = self._roles.get(role, len(row.cells))
        return row.cells[column].strip() if column < len(row.cells) else ""

    def _name(self, row: _Row, role: str) -> str:
        """Excel rounds a long id to 2.7E+11, which many share, and pandas adds .0."""
        cell = self._cell(row, role).lstrip("'").removesuffix(".0")
        return cell if re.fullmatch(r"[\w-]{1,200}", cell) else ""


def _typed_number(cell: str) -> float | None:
    """1,234.5, 1.234,5 or 1 234,5. Times come with three decimals, so 1,234 is 1.234."""
    *groups, last = re.split("[.,]", "".join(unicodedata.normalize("NFKC", cell).split()))
    return number_in(f"{''.join(groups)}.{last}" if groups else last)


def _rows(lines: Iterable[Line], separator: str, after_line: int = 0) -> Iterator[_Row]:
    """Those that are not empty."""
    taken: list[Line] = []

    def texts() -> Iterator[str]:
        for line in islice(lines, after_line, None):
            if line.text is None:
                raise BadInputError(in_line(line.number, RECORD_TOO_LARGE))
            taken.append(line)
            yield line.text

    reader = csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            if len(taken) > 1:
                # Read on, it would swallow the rows after it.
                cause = Message("a cell opens with a quotation mark that is never closed, or is too long")
                raise BadInputError(in_line(taken[0].number, cause)) from None
            cells = (taken[0].text or "").rstrip("\r\n").split(separator)
        if cells is None:
            return
        if any(map(str.strip, cells)):
            yield _Row(cells, taken[0].number, (taken[0].byte_range[0], taken[-1].byte_range[1]))
        taken.clear()


def _opening_rows(content: Content, separator: str) -> list[_Row]:
    rows: list[_Row] = []
    # It may be no table, or have another separator. If not, reading it says what is wrong.
    with suppress(BadInputError):
        rows.extend(islice(_rows(lines_in([content.head]), separator), _OPENING_ROWS))
    return rows


def _header(openings: dict[str, list[_Row]], column: str | None, is_table: bool) -> _Header | None:
    """The first row with the most known headings. Plain text may well hold the one word 弹幕."""

    def known(header: _Header) -> int:
        cells = header.row.cells
        return sum(
            bool(role_of(cell)) or (column is not None and plain(cell) == plain(column)) for cell in cells
        )

    def is_plausible(header: _Header) -> bool:
        rows, width = openings[header.separator], len(header.row.cells)
        if known(header) > 1:
            below = rows[rows.index(header.row) :]
            return is_table or _evenness(below) > len(below) / 2
        if width == 1:
            return (
                is_table
                and known(header) == 1
                and not any(_is_grid(each, at) for at, each in openings.items())
            )
        return known(header) == 1 and (is_table or _is_grid(rows, header.separator))

    candidates = (_Header(separator, row) for separator, rows in openings.items() for row in rows)
    return max(filter(is_plausible, candidates), key=known, default=None)


def _evenness(rows: list[_Row]) -> int:
    """How many rows have the commonest number of cells, if that is more than one."""
    widths = [len(row.cells) for row in rows if len(row.cells) > 1]
    return max(map(widths.count, widths), default=0)


def _is_grid(rows: list[_Row], separator: str) -> bool:
    """Sentences have commas too, but not the same number in every line."""
    least_cells = 2 if separator == "\t" else 3
    is_wide = separator.isascii() and sum(len(row.cells) >= least_cells for row in rows) >= 3
    return is_wide and _evenness(rows) >= 0.8 * len(rows)


def _text_column(headings: list[str], column: str | None) -> int:
    found = [
        index
        for index, heading in enumerate(headings)
        if (role_of(heading) == "text" if column is None else plain(heading) == plain(column))
    ]
    if len(found) > 1:
        raise BadInputError(
            Message(
                "the text may be in any of these columns: {columns}. Choose one with --column",
                columns=_listed(headings, found),
            )
        )
    if not found:
        raise _no_column(headings, column)
    return found[0]


def _no_column(cells: list[str], column: str | None) -> BadInputError:
    columns = _listed(cells, range(min(len(cells), _OPENING_ROWS)))
    if column is not None:
        return BadInputError(
            Message("there is no column {column}. The columns are: {columns}", column=column, columns=columns)
        )
    return UnknownFormatError(
        Message(
            "a table with no known heading for the text. Choose a column with --column: {columns}",
            columns=columns,
        )
    )


def _listed(headings: list[str], indexes: Iterable[int]) -> str:
    return ", ".join(f"{index + 1} ({headings[index].strip()[:20]})" for index in indexes)
