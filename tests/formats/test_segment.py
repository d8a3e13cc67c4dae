from contextlib import suppress

import pytest
from google.protobuf import empty_pb2, unknown_fields
from hypothesis import given
from hypothesis import strategies as st

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item
from localguard.formats.reading import read_reply
from localguard.formats.records import cut
from localguard.formats.segment import read_segment
from tests.support.builders import field, record, segment


def test_a_record_becomes_an_item():
    (read,) = read_segment(segment(record('[0,0,"1-1",4,"字"]', id=2**60 + 1, time=1.25, mode=7, pool=1)))
    assert read.item == Item("字", id=str(2**60 + 1), time=1.25, mode=7, pool=1, sender="a1")


def test_absent_fields_and_broken_text_still_give_items():
    items = [read.item for read in read_segment(record("", sender="") + record(b"ok\xff"))]
    assert [(item.text, item.time) for item in items] == [("", 0), ("ok\ufffd", 0)]


def test_one_damaged_record_leaves_the_others():
    items = [read.item for read in read_segment(record("前") + field(1, b"\x3a\x7f") + record("后"))]
    assert [type(item) for item in items] == [Item, BadItem, Item]


@pytest.mark.parametrize("data", [record("弹幕")[:-3], b'{"code":-412}', b"\x0a" + b"\xff" * 11, b"\0\0"])
def test_what_is_no_whole_segment_is_refused(data):
    with pytest.raises(BadInputError, match="byte"):
        list(read_segment(data))


def test_a_segment_that_opens_like_xml_is_still_a_segment():
    data = next(candidate for size in range(60) if (candidate := record("x" * size)).startswith(b"\n<"))
    assert [read.item.id for read in read_reply(data)] == ["1"]


UNKNOWN = st.builds(
    field, st.integers(30, 5000), st.integers(0, 2**63) | st.binary(max_size=9)
) | st.sampled_from([b"", b"\x7d1234", b"\x7912345678"])


@given(st.lists(st.tuples(st.text(), UNKNOWN, st.booleans()), max_size=8))
def test_cutting_keeps_every_other_byte(lines):
    def written(keep_all):
        return segment(*(record(text, extra=odd) * (keep_all or not drop) + odd for text, odd, drop in lines))

    records = list(read_segment(written(True)))
    assert [read.item.text for read in records] == [text for text, _, _ in lines]
    dropped = [read.byte_range for read, (_, _, drop) in zip(records, lines, strict=True) if drop]
    assert cut(written(True), dropped) == written(False)


@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(data):
    with suppress(BadInputError):
        assert all(0 <= start < end <= len(data) for _, (start, end) in read_segment(data))


def test_every_real_segment_yields_all_its_danmaku(data_dir):
    counts = {}
    for path in (data_dir / "bilibili/segments").glob("*.pb"):
        data = path.read_bytes()
        fields = unknown_fields.UnknownFieldSet(empty_pb2.Empty.FromString(data))
        counts[path.name] = sum(isinstance(read.item, Item) for read in read_reply(data))
        assert counts[path.name] == sum(found.field_number == 1 for found in fields), path.name
    assert counts["527533-0.pb"] == 17_294
