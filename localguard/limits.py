"""Input past these is refused."""

from localguard.errors import LimitError

REQUEST_BYTES = 32 * 2**20
REQUEST_ITEMS = 100_000
FILE_BYTES = 2**30
RULES = 20_000
REGEXES = 2_000
PATTERN_CHARACTERS = 10_000
OVERRIDES = 10_000
NAMES = 200
ALIASES = 20
NAME_CHARACTERS = 50

REQUEST_TOO_LARGE = "A request holds at most 32 MB. Send it in parts."


def check_item_count(count: int) -> None:
    if count > REQUEST_ITEMS:
        raise LimitError(f"A request holds at most {REQUEST_ITEMS:,} items. Send them in parts.")


def check_rule_count(rules: int, regexes: int) -> None:
    for count, limit, what in ((rules, RULES, "rules"), (regexes, REGEXES, "regexes")):
        if count > limit:
            raise LimitError(
                f"The limit is {limit:,} {what}, and this would make {count:,}. Nothing was changed."
            )


def check_override_count(count: int) -> None:
    if count > OVERRIDES:
        raise LimitError(f"At most {OVERRIDES:,} uploaders and series can have levels of their own.")


def check_name_count(count: int) -> None:
    if count > NAMES:
        raise LimitError(f"At most {NAMES} names can be protected. Remove one first.", "too_many_names")
