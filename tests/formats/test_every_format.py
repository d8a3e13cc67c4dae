import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localguard.core.errors import BadInputError, LimitError
from localguard.formats import source
from localguard.formats.reading import count_edits, read_reply
from localguard.formats.records import edited
from tests.formats.reading import filtered, items, texts
from tests.support.builders import element, field, record, segment, xml
from tests.support.files import ENCODINGS, PACKINGS, WRITERS, deflated

LINES = list(enumerate(["坏的开头", "这个转场绝了", "很坏", '他说"好,的"', "坏的结尾"], 1))
KEPT = [line for line in LINES if "坏" not in line[1]]
# What any of the formats could take for its own syntax.
SYNTAX = st.sampled_from([*"\"\\{}[],;:<>&' \ta1×😀好", "\\N", "\\p1", "</d>", "]]>"])
TEXT = st.lists(SYNTAX, max_size=8).map(lambda pieces: "弹幕里" + "".join(pieces))


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@given(
    st.lists(st.tuples(TEXT, st.booleans(), st.integers(1, 300)), min_size=1, max_size=6),
    st.sampled_from(list(ENCODINGS)),
    st.sampled_from(list(PACKINGS)),
)
def test_filtering_equals_never_writing_the_hidden_lines(name, lines, encoding, packing):
    encode, (pack, unpack) = bytes if name == "a.pb" else ENCODINGS[encoding], PACKINGS[packing]
    data = pack(encode(WRITERS[name](list(enumerate((text for text, *_ in lines), 1)))))
    assert texts(data, name) == [text for text, *_ in lines]

    counts = {} if name == "replies.json" else {index: count for index, (*_, count) in enumerate(lines)}
    kept = [
        (index + 1, f"{text} ×{count}" if counts.get(index, 1) > 1 else text)
        for index, (text, hide, count) in enumerate(lines)
        if not hide
    ]
    written = filtered(data, lambda index, _: lines[index][1], counts, name)
    assert unpack(written) == encode(WRITERS[name](kept))
    assert texts(written, name) == [text for _, text in kept]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("called", ["download", "wrong.txt", "wrong.xml", "wrong.json"])
def test_the_content_decides_and_not_the_name(name, called):
    if name == "a.txt" and called.endswith((".xml", ".json")):
        with pytest.raises(BadInputError, match="not what the name"):
            items(WRITERS[name](LINES), called)
    else:
        assert filtered(WRITERS[name](LINES), name=called) == WRITERS[name](KEPT)


@pytest.mark.parametrize(
    "name", [name for name in WRITERS if "play" in name or name.startswith(("dec", "a.ass"))]
)
def test_a_players_file_gives_each_lines_time(name):
    assert [item.time for item in items(WRITERS[name](LINES))] == [60, 120, 180, 240, 300]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_with_nothing_hidden_is_copied_as_it_is(name):
    data = gzip.compress(WRITERS[name](KEPT), mtime=1_700_000_000)
    assert filtered(data) == data


def archive(member):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.writestr(member, "弹幕")
    return packed.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (archive("a.xml"), "an archive"),
        (archive("xl/workbook.xml"), "Save it as CSV"),
        (gzip.compress(gzip.compress(xml())), "an archive"),
        (gzip.compress(xml(element("好")))[:-9], "compressed, but cut off"),
        (deflated(xml(*(element(str(number)) for number in range(99))))[:-9], "compressed, but cut off"),
        (b"\0\0\0 ftypisom\xff\xfe", "a binary file"),
        ("弹幕\n很好\n".encode("utf-16-le"), "a binary file"),
        (b"<!DOCTYPE html><html><i>412</i></html>", "a web page"),
        (b'<?xml version="1.0"?><movie><title>a</title></movie>', "not danmaku XML"),
        ("1\n00:00:01,000 --> 00:00:02,000\n你好\n".encode(), "subtitles"),
        (b'{"code":-412,"message":"banned","data":null}', "JSON, but not"),
        ('{"body": [{"from": 1, "to": 2, "content": "字幕"}]}'.encode(), "JSON, but not"),
        ('{"segments": [{"start": 1, "end": 2, "text": "字幕"}]}'.encode(), "JSON, but not"),
        (b'["a", "b"]', "JSON, but not"),
        (WRITERS["dandanplay.json"](LINES)[:-20], "cut off or damaged at byte"),
        (WRITERS["a.pb"](LINES)[:-20], "cut off or damaged at byte"),
        (b"a,b,c\n1,2,3\n4,5,6\n", "--column"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_fits_no_format_is_refused_by_name(data, cause):
    with pytest.raises(BadInputError, match=f"^download: .*{cause}"):
        items(data, "download")


@pytest.mark.parametrize(
    "text",
    [
        "[doge]\n好",
        "[]~(￣▽￣)~*\n好",
        "{好}\n<(￣︶￣)>",
        "弹幕\n内容\n好",
        "\n\n\n好",
        "好,啊\n是,的\n对,呀",
        '"好\n啊',
    ],
)
def test_danmaku_that_look_like_markup_are_plain_text(text):
    assert texts(text.encode()) == text.split()


def test_the_limit_holds_for_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(source, "FILE_BYTES", 2**21)
    for pack in (gzip.compress, deflated):
        with pytest.raises(LimitError, match="once unpacked"):
            items(pack(b"<i>" + b" " * 2**21))


def test_gzip_files_that_were_joined_are_read_whole():
    assert texts(gzip.compress("甲\n".encode()) + gzip.compress("乙\n".encode()) + b"\0" * 9) == ["甲", "乙"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_is_decoded_wherever_its_sample_ends(encoding, shift):
    lines = ["a" * (2**16 + shift), *["😀这个转场绝了"] * 3000, "很坏"]
    data = ENCODINGS[encoding]("\n".join(lines).encode())
    assert filtered(data) == ENCODINGS[encoding]("\n".join([*lines[:-1], ""]).encode())


@pytest.mark.parametrize("encoding", ["UTF-8", "GBK"])
def test_a_recording_may_stop_in_the_middle_of_a_character(encoding):
    def recording(*lines):
        return ENCODINGS[encoding](f"<i>{''.join(map(element, lines))}<d p='1'>没写完".encode())[:-1]

    assert texts(recording("很坏", "很好")) == ["很坏", "很好", "没写"]
    assert filtered(recording("很坏", "很好")) == recording("很好")


@given(st.text(max_size=80), st.integers(2, 10**6))
def test_a_count_in_a_reply_changes_nothing_else(text, count):
    for write in (
        lambda text: segment(record("前"), record(text, extra=field(40, "新")), record("后")),
        lambda text: xml(element("前"), element(text), element("后")),
    ):
        reply = write(f"好{text}")
        assert edited(reply, count_edits(reply, [(list(read_reply(reply))[1], count)])) == write(
            f"好{text} ×{count}"
        )


@pytest.mark.parametrize(
    "reply", [record('[0,0,"1",4,"字"]', mode=7), record(""), xml('<d p="1"/>')], ids=range(3)
)
def test_code_and_empty_lines_take_no_count(reply):
    assert count_edits(reply, [(next(read_reply(reply)), 2)]) == []
