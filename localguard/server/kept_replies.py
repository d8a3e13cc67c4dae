"""The danmaku replies that open tabs are playing, so that judging one again needs no upload."""

import hashlib

from localguard.core.cache import LruCache
from localguard.server.replies import Refusal

_KEPT_BYTES = 8 * 2**20
_LEAST_BYTES = 4096


class KeptReplies:
    def __init__(self) -> None:
        # A handle ends in its reply's size.
        self._replies: LruCache[str, bytes] = LruCache(
            _KEPT_BYTES, lambda handle: max(_LEAST_BYTES, int(handle.partition("-")[2]))
        )

    def keep(self, reply: bytes) -> str:
        handle = f"{hashlib.sha256(reply).hexdigest()[:32]}-{len(reply)}"
        # One that cannot fit would only push out the others.
        if len(reply) <= _KEPT_BYTES:
            self._replies.keep({handle: reply})
        return handle

    def get(self, handle: str) -> bytes:
        if (reply := self._replies.recall([handle]).get(handle)) is None:
            raise Refusal(404, "unknown_handle", "That reply is no longer kept. Send its bytes again.")
        return reply
