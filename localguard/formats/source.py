"""A file as it was saved: perhaps compressed, in some encoding, in some format. It is written back so."""

import codecs
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import PurePath

from localguard.core.errors import BadInputError, LimitError
from localguard.core.limits import FILE_BYTES
from localguard.core.messages import Message
from localguard.formats.artplayer import ArtPlayer
from localguard.formats.ass import Ass
from localguard.formats.base import Format, Hints, Judged, UnknownFormatError
from localguard.formats.comments import Comments
from localguard.formats.compression import compression_of
from localguard.formats.content import HEAD_BYTES, Content
from localguard.formats.dandanplay import Dandanplay
from localguard.formats.decoded_segment import DecodedSegment
from localguard.formats.dplayer import DPlayer
from localguard.formats.encoding import NOT_TEXT, decode
from localguard.formats.item_list import ItemList
from localguard.formats.json_lines import JsonLines
from localguard.formats.records import Edit, Record
from localguard.formats.segment import Segment
from localguard.formats.table import Table
from localguard.formats.text import PlainText
from localguard.formats.unknown import kind_of
from localguard.formats.xml import Xml, looks_like_xml

# The first to recognise a text takes it. Tables and plain text have no marks of their own, and come last.
_MARKED: tuple[type[Format], ...] = (
    Xml,
    Ass,
    JsonLines,
    Comments,
    Dandanplay,
    DecodedSegment,
    DPlayer,
    ItemList,
    ArtPlayer,
)
_UNMARKED: tuple[type[Format], ...] = (Table, PlainText)
# In these a bad first record is no reason to give up on the rest.
_BY_SUFFIX: dict[str, type[Format]] = {
    ".so": Segment,
    ".pb": Segment,
    ".jsonl": JsonLines,
    ".ndjson": JsonLines,
}

_BYTES_IN_MEMORY = 32 * 2**20
# Up to an even place before punctuation or amid ASCII, which splits a character in none of the encodings.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:(?:..)*(?=[\0-/:-?][^\xdc-\xdf]|(?<=[\0-~])[\0-~]))?")


class Source:
    def __init__(self, saved: Content, name: str, column: str | None, cleanup: ExitStack) -> None:
        self.saved, self.name, self._cleanup = saved, name, cleanup
        self.encoding = "utf_8"
        # The half of a character with which a recording may end.
        self._leftover = b""
        with naming(name):
            check_size(saved.size)
            self.compression = compression_of(saved)
            self.format = self._recognised(self._unpacked(), Hints(suffix_of(name), column))

    def records(self) -> Iterator[Record]:
        with naming(self.name):
            yield from self.format.records()

    def filtered(self, judged: Judged) -> Iterator[bytes]:
        """The file without its hidden records."""
        edits = self.format.edits(judged)
        if (first := next(edits, None)) is None:
            return self.saved.chunks()
        chunks = self._encoded(self._edited(chain([first], edits)))
        return self.compression.pack(chunks) if self.compression else chunks

    def _unpacked(self) -> Content:
        if self.compression is None:
            return self.saved
        # Measured first, so that a file which unpacks to too much never fills the disk.
        size = 0
        for chunk in self.compression.unpack(self.saved):
            check_size(size := size + len(chunk))
        return spooled(self.compression.unpack(self.saved), self._cleanup)

    def _recognised(self, content: Content, hints: Hints) -> Format:
        if segment := Segment.recognise(content, hints):
            return segment
        try:
            self.encoding = decode(_sample(content)).encoding
        except BadInputError:
            if _BY_SUFFIX.get(hints.suffix) is Segment:
                return Segment(content)
            if (kind := kind_of(content.head)) and b"\0" in content.head:
                raise UnknownFormatError(kind) from None
            raise BadInputError(NOT_TEXT) from None
        text = content if self.encoding == "utf_8" else spooled(self._decoded(content), self._cleanup)
        if found := _first_to_recognise(_MARKED, text, hints):
            return found
        if named := _BY_SUFFIX.get(hints.suffix):
            if named is Segment:
                self.encoding, text = "utf_8", content
            return named(text)
        if found := _first_to_recognise(_UNMARKED, text, hints):
            return found
        if not text.size:
            raise UnknownFormatError(Message("the file is empty"))
        raise UnknownFormatError(
            kind_of(text.head)
            or Message("its content is not what the name {suffix} says", suffix=hints.suffix)
        )

    def _decoded(self, content: Content) -> Iterator[bytes]:
        decoder, position = codecs.getincrementaldecoder(self.encoding)(), 0
        for chunk in content.chunks():
            position += len(chunk)
            try:
                yield decoder.decode(chunk).encode()
            except UnicodeDecodeError as error:
                offset = position - len(error.object) + error.start
                raise BadInputError(Message("the text is damaged at byte {offset}", offset=offset)) from None
        self._leftover = decoder.getstate()[0]

    def _edited(self, edits: Iterable[Edit]) -> Iterator[bytes]:
        content, position = self.format.content, 0
        for start, end, replacement in edits:
            yield from content.chunks(position, start)
            yield replacement
            position = end
        yield from content.chunks(position)

    def _encoded(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        if self.encoding == "utf_8":
            return chunks
        texts = codecs.iterdecode(chunks, "utf_8")
        return chain((text.encode(self.encoding) for text in texts), [self._leftover])


def suffix_of(name: str) -> str:
    """That of what is inside, for a gzip file."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def spooled(chunks: Iterable[bytes], cleanup: ExitStack) -> Content:
    copy = cleanup.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY))  # noqa: SIM115
    return Content(copy, sum(map(copy.write, chunks)))


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise LimitError("larger than 1 GB, the limit for one file once unpacked. Split it and try again")


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise type(error)(Message("{name}: {cause}.", name=name, cause=error), error.code) from None


def _first_to_recognise(formats: Iterable[type[Format]], text: Content, hints: Hints) -> Format | None:
    return next(filter(None, (each.recognise(text, hints) for each in formats)), None)


def _sample(content: Content) -> bytes:
    """The first stretch that is not ASCII. It, and a recording too, may stop in the middle of a character."""
    sample = next((chunk for chunk in content.chunks(size=HEAD_BYTES) if not chunk.isascii()), b"")
    if len(sample) < HEAD_BYTES and not looks_like_xml(content.head):
        return sample
    whole = _WHOLE_CHARACTERS.match(sample)
    assert whole
    return whole[0]
