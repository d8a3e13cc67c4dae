"""`check --csv`: a table that Excel opens as it is, and in which a stranger's text stays text."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from localguard.cli.language import term, translated
from localguard.cli.terminal import escaped, open_output
from localguard.core.item import BadItem
from localguard.core.messages import Message
from localguard.core.verdict import Verdict

_HEADINGS = (
    *(Message("file"), Message("id"), Message("seconds"), Message("sender")),
    *(Message("text"), Message("hide"), Message("categories"), Message("error")),
)
# Where Excel's separator is a semicolon it ignores our quotes, so a cell may start amid a text.
_FORMULA = re.compile(r"""(?:^|(?<=[;\n\t]))(?=[ "\u3000]{0,100}[=+\-@＝＋－＠])|^(?=[\t\n])""")
# Excel would round these or make dates of them: 1700000000123456789, 007, 12e45678, 3/4, 12:30.
_NOT_A_NUMBER = re.compile(r"\d{12,}|0\d+|\d+[eE]\d+|\d+(?:[-/:]\d+)+")
_CELL_CHARACTERS = 32_000


@contextmanager
def csv_report(path: Path | None) -> Iterator[Callable[[str, Verdict, Sequence[str]], None]]:
    """Gives a function that adds the row of a file's verdict, with the categories that hide it."""
    with nullcontext(sys.stdout.buffer) if path is None else open_output(path) as file:

        def write(cells: Sequence[object]) -> None:
            line = io.StringIO()
            csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
            file.write(line.getvalue().encode(errors="backslashreplace"))

        def add(name: str, verdict: Verdict, categories: Sequence[str]) -> None:
            item = verdict.item
            time, sender, error = (
                (None, "", translated(item.error))
                if isinstance(item, BadItem)
                else (item.time, item.sender, "")
            )
            hide = translated(Message("yes") if verdict.hide else Message("no"))
            reasons = " ".join(map(term, categories))
            write(
                [
                    name,
                    "" if item.id is None else str(item.id),
                    time,
                    str(sender),
                    item.text,
                    hide,
                    reasons,
                    error,
                ]
            )

        # Without the mark, Excel reads UTF-8 as the system's legacy encoding.
        file.write("\ufeff".encode())
        write(list(map(translated, _HEADINGS)))
        yield add
        file.flush()


def _as_text(cell: str) -> str:
    cell = escaped(cell[:_CELL_CHARACTERS].replace("\r\n", "\n"))
    return f"'{cell}" if _NOT_A_NUMBER.fullmatch(cell) else _FORMULA.sub("'", cell)
