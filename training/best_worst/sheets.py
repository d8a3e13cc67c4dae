"""Tuples, choices and scores as CSV, in the columns of Ruddit's annotations."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from localguard.core.errors import BadInputError
from localguard.storage.files import write_atomically
from training.best_worst.scaling import SIZE, Choice

COLUMNS = (*(f"Item{number}" for number in range(1, SIZE + 1)), "BestItem", "WorstItem")
# Where a cell needs an apostrophe, lest a spreadsheet run it as a formula.
_FORMULA = "(?='*[=+@-])"


def write_sheet(path: Path, head: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [re.sub(f"^{_FORMULA}", "'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in (head, *rows)
    )
    # Without the mark, Excel does not take it for UTF-8.
    write_atomically(path, sheet.getvalue().encode("utf-8-sig"))


def read_choices(lines: Iterable[str], name: str) -> list[Choice]:
    """Other columns, such as the annotator's name, are ignored."""
    rows = _filled_rows(list(lines), name)
    head = [cell.casefold() for cell in next(rows, (0, []))[1]]
    if wrong := [column for column in COLUMNS if head.count(column.casefold()) != 1]:
        raise BadInputError(
            f"{name}: the first row must name each of these columns once: {', '.join(wrong)}."
        )
    positions, choices = [head.index(column.casefold()) for column in COLUMNS], []
    for number, row in rows:
        cells = dict(enumerate(row))
        *items, best, worst = (re.sub(f"^'{_FORMULA}", "", cells.get(position, "")) for position in positions)
        choice = Choice(tuple(items), best, worst)
        if problem := _problem(choice):
            raise BadInputError(f"{name}, line {number}: {problem}.")
        choices.append(choice)
    if not choices:
        raise BadInputError(f"{name} has no rows below its first.")
    return choices


def _filled_rows(lines: Sequence[str], name: str) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets part the cells by commas, semicolons or tabs, as their language has it."""
    delimiter = max(",;\t", key=next(filter(str.strip, lines), "").count)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise BadInputError(f"{name}, line {reader.line_num}: {error}.") from None


def _problem(choice: Choice) -> str | None:
    items, best, worst = choice
    for column, cell in zip(COLUMNS, (*items, best, worst), strict=True):
        if not cell:
            return f"{column} is empty"
        if cell not in items:
            return f"{column} is none of the row's four items"
    # Ruddit gives all its quality checks one name, so that name may be both.
    return "one item is both best and worst" if best == worst and items.count(best) == 1 else None
