import json
import re
from itertools import pairwise
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.errors import BadInputError, LimitError
from localguard.core.item import Item
from localguard.formats.records import RECORD_BYTES, cut, visible_text
from localguard.formats.xml import read_xml, stream_xml
from tests.support.builders import element, xml

P = 'p="1.5,1,25,0,1700000000,0,ab,9"'


def texts(data):
    return [record.item.text for record in read_xml(data.encode() if isinstance(data, str) else data)]


@pytest.mark.parametrize(
    "fields",
    [
        "12.5,5,25,16777215,1700000000,1,ab12,77",
        "12.5,5,25,0,1700000000,1,ab12,77,10",
        "12.5,5,25,16777215,1700000000123,1,ab12,77",
        "12.5, 5, 25, 16777215, 1700000000, 1, ab12, 77",
        "77,0,12500,5,25,16777215,1700000000,1,ab12",
    ],
)
def test_every_field_order_gives_the_same_item(fields):
    (record,) = read_xml(f'<i><d p="{fields}">好</d></i>'.encode())
    assert record.item == Item("好", id="77", time=12.5, mode=5, pool=1, sender="ab12")


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (f"<d {P}>a & b &copy &notit;</d>", "a & b &copy &notit;"),
        (f"<d {P}>>_< <b> <d> <!-- </i></d>", ">_< <b> <d> <!-- </i>"),
        (f"<d {P}>退\b格\0</d>", "退\b格\0"),
        (f"<d {P}>&amp;lt;&#x1F600;&#65;&#9999999;</d>", "&lt;😀A&#9999999;"),
        (f"<d {P}><![CDATA[</d>&amp;]]></d>", "</d>&amp;"),
        (f"<d {P}>没关上\n", "没关上"),
        (f'<d {P}>没关上\n<gift name="花"/>', "没关上"),
        (f"<d {P}少个括号</d>", "少个括号"),
        ('<d p="1,1,25,0,0,0,ab,9>少个引号</d>', "少个引号"),
        (f"<d user='a>b' raw=\"[1,'<3']\"\n {P} >属性</d >", "属性"),
        (f"<d {P}/>", ""),
        (f"<d {P}></d>", ""),
        ('<d p="nan,inf,x">坏字段</d>', "坏字段"),
        ("<d>没有字段</d>", "没有字段"),
    ],
)
def test_a_flawed_record_loses_neither_itself_nor_its_neighbours(middle, text):
    assert texts(xml(element("前"), middle, element("后"))) == ["前", text, "后"]


def test_a_recording_cut_off_anywhere_keeps_what_was_written():
    data = b"\xef\xbb\xbf" + xml(element("第一条"), element("第二条"))
    first_end = data.index(b"</d>")
    for size in range(first_end, len(data)):
        first, *rest = texts(data[:size])
        assert first == "第一条"
        assert all("第二条".startswith(text) for text in rest)
    assert texts(data[: data.rindex(b"</d>")]) == ["第一条", "第二条"]


def test_comments_and_declared_entities_do_nothing():
    data = f'<!DOCTYPE i [<!ENTITY big "boom">]><i><!-- <d {P}>旧</d> --><d {P}>&big;</d></i>'
    assert texts(data) == ["&big;"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_refused_by_name(encoding):
    with pytest.raises(BadInputError, match="UTF-8"):
        texts(f"<i><d {P}>弹幕</d></i>".encode(encoding))


def test_other_xml_is_refused():
    with pytest.raises(BadInputError, match="not danmaku XML"):
        texts("<filters><item>t=a</item></filters>")


@pytest.mark.parametrize(
    ("content", "mode", "text"),
    [
        ('[0,0,"1-1",4.5,"字幕\n两行",0]', 7, "字幕\n两行"),
        ('[0,0,"1-1",4.5,233]', 7, "233"),
        ('[0,0,"1-1",4.5,"字幕"]', 1, '[0,0,"1-1",4.5,"字幕"]'),
        ("[doge]", 7, "[doge]"),
        ("[1]", 7, "[1]"),
    ],
)
def test_positioned_danmaku_show_their_fifth_value(content, mode, text):
    assert visible_text(content, mode) == text


@given(st.lists(st.tuples(st.text().filter(lambda text: "\r\n" not in text), st.booleans()), max_size=8))
def test_cutting_records_equals_never_writing_them(lines):
    data = xml(*(element(text) for text, _ in lines))
    records = list(read_xml(data))
    assert [record.item.text for record in records] == [text for text, _ in lines]
    dropped = [record.byte_range for record, (_, drop) in zip(records, lines, strict=True) if drop]
    assert cut(data, dropped) == xml(*(element(text) for text, drop in lines if not drop))


WRECKAGE = st.lists(
    st.sampled_from(
        [
            *(
                "<d ",
                "<d>",
                'p="',
                '"',
                "'",
                ">",
                "</d>",
                "/>",
                "<!--",
                "-->",
                "<![CDATA[",
                "]]>",
                "&#",
                "1,",
            ),
            *("字", '<d p="1">', '<d p="1">好</d>', "<gift>", "\r\n"),
        ]
    ),
    min_size=10,
    max_size=60,
).map(lambda pieces: ("<i>" + "".join(pieces)).encode())


@given(WRECKAGE)
def test_any_wreckage_gives_ordered_ranges(data):
    edges = [edge for record in read_xml(data) for edge in record.byte_range]
    assert [0, *edges, len(data)] == sorted([0, *edges, len(data)])


@given(WRECKAGE, st.lists(st.integers(0, 300)), st.integers(12, 80))
def test_the_records_are_the_same_wherever_the_chunks_are_cut(data, cuts, limit):
    def outcome(edges):
        try:
            return list(stream_xml(data[start:end] for start, end in pairwise([0, *edges, len(data)])))
        except LimitError as error:
            return str(error)

    with patch("localguard.formats.xml.RECORD_BYTES", limit):
        assert outcome(sorted(cuts)) == outcome(range(len(data))) == outcome([])


def test_a_bad_byte_is_placed_in_the_file_and_not_in_its_chunk():
    with pytest.raises(BadInputError, match="at byte 6"):
        list(stream_xml([b"<i>\xe5", b"\xa5\xbd\xe5", b"<"]))


@pytest.mark.parametrize(
    ("piece", "records"),
    [("<d>a", 1), ("<d p=1><![CDATA[<d p=1>]]>", 2), ("<d><![CDATA[", 1), ("<!--a", 0)],
)
def test_what_is_left_open_is_not_searched_again_and_again(piece, records):
    # In quadratic time, each of these takes many minutes.
    assert len(texts("<i>" + (piece + "<" * 40) * 20_000)) == records * 20_000


def test_only_a_danmaku_can_be_too_large_and_not_what_follows_it():
    filler = "x" * RECORD_BYTES
    assert texts(f"<i><d {P}>没关上<gift>{filler}</gift><d {P}>后</d>") == ["没关上", "后"]
    with pytest.raises(LimitError, match="at byte 3 is larger than 8 MB"):
        texts(f"<i><d {P}>{filler}</d>")


def test_every_real_file_yields_all_its_danmaku(data_dir):
    paths = sorted((data_dir / "bilibili/xml").glob("*.xml"))
    assert paths
    for path in paths:
        data = path.read_bytes()
        items = [record.item for record in read_xml(data)]
        assert len(items) == len(re.findall(rb"<d p=", data)), path.name
        assert all(item.time is not None and item.time < 10**6 and 1 <= item.mode <= 9 for item in items), (
            path.name
        )
        try:
            strict = [node.text or "" for node in ElementTree.fromstring(data).iter("d")]
        except ElementTree.ParseError:
            continue
        for item, text in zip(items, strict, strict=True):
            expected = (
                str(json.loads(text, strict=False)[4]) if item.mode == 7 and item.text != text else text
            )
            assert item.text.replace("\r", "\n") == expected.replace("\r", "\n"), path.name
