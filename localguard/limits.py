"""Input past these is refused."""

from localguard.errors import LimitError

REQUEST_BYTES = 32 * 2**20
REQUEST_ITEMS = 100_000
FILE_BYTES = 2**30

REQUEST_TOO_LARGE = "A request holds at most 32 MB. Send it in parts."


def check_item_count(count: int) -> None:
    if count > REQUEST_ITEMS:
        raise LimitError(f"A request holds at most {REQUEST_ITEMS:,} items. Send them in parts.")
