import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.errors import BadInputError
from localguard.formats.encoding import decode


@given(st.text().filter(lambda text: not text.startswith("\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == (text, "utf_8")


@pytest.mark.parametrize("text", ["剧透", "前排\r\n/^打卡.*$/\r\n", "哈" * 80, "（╯‵□′）╯︵┻━┻", "這個好看"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "gbk"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]
)
def test_a_short_file_is_read_and_can_be_written_back(text, mark, encoding):
    data = (mark + text).encode(encoding)
    decoded = decode(data)
    assert (decoded.text, (mark + text).encode(decoded.encoding)) == (text, data)


def test_a_declaration_that_lies_changes_nothing():
    text = '<?xml version="1.0" encoding="GBK"?><i>弹幕很好</i>'
    assert decode(text.encode()).text == decode(text.replace("GBK", "UTF-8").encode("gbk")).text.replace(
        "UTF-8", "GBK"
    )


def test_damaged_utf8_is_refused_and_not_read_as_gbk():
    data = "这个镜头真好看\n背景音乐叫什么\n第三遍了\n".encode()
    with pytest.raises(BadInputError, match="damaged"):
        decode(data[:4] + data[5:])
