import csv
import io
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.errors import BadInputError
from training.best_worst.__main__ import main
from training.best_worst.scaling import Choice, make_tuples, scores, split_half_reliability
from training.best_worst.sheets import COLUMNS, read_choices, write_sheet

HEAD = ",".join(COLUMNS)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))[1:]


@pytest.mark.parametrize("count", [*range(6, 20), 200])
def test_each_item_stands_in_eight_different_tuples(count):
    tuples = make_tuples(map(str, range(count)), seed=count)
    assert len({frozenset(each) for each in tuples if len(set(each)) == 4}) == 2 * count
    assert set(Counter(item for each in tuples for item in each).values()) == {8}
    if count == 200:
        assert max(Counter(pair for each in tuples for pair in combinations(sorted(each), 2)).values()) == 1


def test_scores():
    choices = [Choice(tuple(items), items[0], items[-1]) for items in ("abcd", "acdb", "caed")]
    assert scores(choices, skipped=["e"]) == pytest.approx({"a": 2 / 3, "b": -1 / 2, "c": 1 / 3, "d": -2 / 3})
    assert split_half_reliability(choices[1:]) is None


def test_choices_made_by_chance_are_not_reliable():
    rng = random.Random(0)
    choices = [Choice(each, *rng.sample(each, 2)) for each in make_tuples(map(str, range(200)), 0) * 4]
    assert abs(split_half_reliability(choices, trials=5).pearson) < 0.2


def test_from_items_to_scores(tmp_path):
    items = [f'=第{number:02}条, "引号"' for number in range(40)]
    (tmp_path / "items.txt").write_text("\r\n".join([*items, "", items[0]]), encoding="utf-8-sig", newline="")
    assert "80 tuples" in run("tuples", tmp_path / "items.txt", "--out", tmp_path / "tuples.csv").output
    rows = [row[:4] for row in rows_of(tmp_path / "tuples.csv")]
    assert all(cell.startswith("'=") for row in rows for cell in row)

    sheets = {tmp_path / "first.csv": ",", tmp_path / "second.csv": ";"}
    for path, delimiter in sheets.items():
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(
                [COLUMNS, *([*row, max(row), min(row)] for row in rows)]
            )
    assert "Pearson r 1.000" in run("score", *sheets, "--out", tmp_path / "scores.csv").output
    scored = sorted(rows_of(tmp_path / "scores.csv"))
    assert [item[1:] for item, _ in scored] == items
    assert np.corrcoef([float(score) for _, score in scored], range(40))[0, 1] > 0.9


def test_no_sheet_is_overwritten_and_too_few_items_are_refused(tmp_path):
    (tmp_path / "items.txt").write_text("a\nb\nb\n")
    assert "exists" in run("tuples", tmp_path / "items.txt", "--out", tmp_path / "items.txt").output
    assert "there are 2" in run("tuples", tmp_path / "items.txt", "--out", tmp_path / "new.csv").output


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "must name"),
        (["Item1,Item2,Item3,Item4,Best,WorstItem"], "once: BestItem"),
        ([HEAD], "no rows"),
        ([HEAD, "", "a,b,c,d,a"], "line 3: WorstItem is empty"),
        ([HEAD, "a,b,c,d,e,a"], "BestItem is none of"),
        ([HEAD, "a,b,c,d,a,a"], "both best and worst"),
        ([HEAD, "a" * 200_000], "line 2"),
    ],
)
def test_a_bad_sheet_is_explained(lines, message):
    with pytest.raises(BadInputError, match=message):
        read_choices(lines, "sheet.csv")


@given(
    st.lists(
        st.text("a好'=@-,;\t\n\" ", min_size=1).map(str.strip).filter(bool),
        min_size=4,
        max_size=4,
        unique=True,
    )
)
def test_any_items_come_back_as_they_were_written(tmp_path_factory, items):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_sheet(path, COLUMNS, [[*items, *items[:2]]])
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    assert read_choices(lines, "sheet.csv") == [Choice(tuple(items), *items[:2])]


@given(st.lists(st.text('ab,;"\0\r ')))
def test_any_rows_are_read_or_explained(lines):
    try:
        assert all(best in items for items, best, _ in read_choices([HEAD, *lines], "sheet.csv"))
    except BadInputError as error:
        assert str(error).startswith("sheet.csv")
