import pytest

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem
from tests.formats.reading import filtered, items, texts
from tests.support.files import table

ROWS = [["1", "甲", "两行,\n很坏"], ["2", "乙", '他说"好"']]


@pytest.mark.parametrize("separator", ",\t;|，")
@pytest.mark.parametrize("above", [[], [["某视频的评论"], []], [["评论", "", ""], ["导出时间", "2025", ""]]])
@pytest.mark.parametrize("heading", ["评论内容", " Comment Text ", "content", "内容（原文）"])
def test_separators_titles_and_empty_rows_change_nothing(separator, above, heading):
    def written(*rows):
        return table([*above, ["序号", "用户名", heading], [], *rows, ["", "", ""]], separator)

    assert texts(written(*ROWS)) == [row[2] for row in ROWS]
    assert filtered(written(*ROWS)) == written(ROWS[1])


def test_two_text_columns_are_named_and_one_can_be_chosen():
    data = table([["评论内容", "点赞数", "回复内容"], ["甲", 1, "乙"]])
    with pytest.raises(BadInputError, match=r"1 \(评论内容\), 3 \(回复内容\)"):
        items(data)
    assert texts(data, column="回复内容") == texts(data, column="3") == ["乙"]
    with pytest.raises(BadInputError, match="no column 正文"):
        items(data, column="正文")


def test_an_unknown_heading_or_none_takes_the_option():
    data = table([["谁", "说了啥"], ["甲", "好"]])
    with pytest.raises(BadInputError, match=r"--column: 1 \(谁\), 2 \(说了啥\)"):
        items(data, "a.csv")
    assert texts(data, column="说了啥") == ["好"]
    assert texts(table(ROWS), column="3") == [row[2] for row in ROWS]


def test_comments_get_their_parents_and_authors():
    header = ["上级评论ID", "评论ID", "用户ID", "用户名", "用户等级", "评论内容"]
    answer, first = items(
        table([header, [7, 8, "3.5E+15", "乙", 2, "回复"], header, [0, 7, 42, "甲", 6, "楼主"]])
    )
    assert (answer.kind, answer.parent, answer.sender, answer.author.name) == ("comment", "楼主", "", "乙")
    assert (first.id, first.sender, first.author.level) == ("7", "42", 6)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("出现时间", "61.5"), ("视频时间", "01:01.5"), ("时间点", "61,5"), ("progress", "61,500")],
)
def test_danmaku_get_their_time(heading, cell):
    (item,) = items(table([[heading, "弹幕模式", "弹幕内容"], [cell, 5, "好"]]))
    assert (item.kind, item.time, item.mode) == ("danmaku", 61.5, 5)


def test_a_row_without_text_is_no_item_and_a_stray_nul_is_text():
    assert texts(table([["序号", "评论"], [1, ""], [2, "好\0"]]), "a.csv") == ["好\0"]


def test_rows_written_without_quotes_are_read_or_named():
    assert texts('用户名,评论\n甲,好,啊\n乙,"好"啊\n'.encode(), "a.csv") == ["好,啊", '"好"啊']
    assert texts("评论\n好,啊\n".encode(), "a.csv") == ["好,啊"]
    uncertain, short = items("序号,评论,点赞数\n1,好,啊,3\n共1条\n".encode(), "a.csv")
    assert isinstance(uncertain, BadItem) and short.error.startswith("line 3: ")
    with pytest.raises(BadInputError, match=r"line 2: .* never closed"):
        items('用户名,评论\n甲,"好\n乙,啊\n'.encode(), "a.csv")
