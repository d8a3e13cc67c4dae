"""gzip, and the bare deflate stream in which the site sends XML."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from localguard.core.errors import BadInputError
from localguard.core.messages import Message
from localguard.formats.content import CHUNK_BYTES, HEAD_BYTES, Content
from localguard.formats.xml import looks_like_xml

_GZIP_MAGIC = b"\x1f\x8b\x08"


class Compression(NamedTuple):
    # As zlib names the wrapper around the stream.
    window_bits: int

    def unpack(self, packed: Content) -> Iterator[bytes]:
        """In pieces of bounded size, however well they were packed. Streams may follow one another."""
        stream = zlib.decompressobj(self.window_bits)
        try:
            for rest in packed.chunks():
                while rest:
                    if stream.eof:
                        # Some tools pad a stream with zeros.
                        if not (rest := rest.lstrip(b"\0")):
                            break
                        stream = zlib.decompressobj(self.window_bits)
                    yield stream.decompress(rest, CHUNK_BYTES)
                    rest = stream.unused_data if stream.eof else stream.unconsumed_tail
            yield stream.flush()
            if stream.eof:
                return
        except zlib.error:
            pass
        raise BadInputError(Message("compressed, but cut off or damaged"))

    def pack(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        stream = zlib.compressobj(wbits=self.window_bits)
        yield from map(stream.compress, chunks)
        yield stream.flush()


GZIP, ZLIB, DEFLATE = (
    Compression(16 + zlib.MAX_WBITS),
    Compression(zlib.MAX_WBITS),
    Compression(-zlib.MAX_WBITS),
)


def compression_of(content: Content) -> Compression | None:
    if content.head.startswith(_GZIP_MAGIC):
        return GZIP
    # Nothing marks the other two, and some text happens to inflate for a while.
    for compression in (ZLIB, DEFLATE):
        stream = zlib.decompressobj(compression.window_bits)
        try:
            head = stream.decompress(content.head, HEAD_BYTES)
        except zlib.error:
            continue
        if looks_like_xml(head) or (stream.eof and not stream.unused_data):
            return compression
    return None
