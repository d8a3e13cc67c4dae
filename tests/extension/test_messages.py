"""Both languages have every message that the extension uses, and no other."""

import json
import re

from localguard.core.categories import DEFAULT_LEVELS
from tests.support.browser.chromium import EXTENSION

ENGLISH, CHINESE = (
    {
        name: entry["message"]
        for name, entry in json.loads(
            (EXTENSION / "_locales" / locale / "messages.json").read_bytes()
        ).items()
    }
    for locale in ("en", "zh_CN")
)
SOURCE = "\n".join(
    path.read_text("utf-8")
    for pattern in ("**/*.js", "**/*.html", "manifest.json")
    for path in EXTENSION.glob(pattern)
)
CATEGORIES = list(DEFAULT_LEVELS)
TROUBLES = ["stopped", "unresponsive", "foreign", "starting", "failing", "pairing", "denied", "expired"]
TROUBLES += ["exited", "quit", "unstartable", "old_extension", "old_daemon"]
SURFACES = ["danmaku", "comment", "live"]
# The messages whose names the code puts together.
FAMILIES = {
    "category_{}": CATEGORIES,
    "hint_{}": CATEGORIES,
    "hint_repeat{}": [1, 2, 3],
    "hint_density{}": [1, 2, 3],
    "exception_{}": ["uploader", "series", *SURFACES],
    "title_{}": TROUBLES,
    "advice_{}": TROUBLES,
    "badge_{}": ["ready", "paused", "unpaired", "starting", "stopped", "unavailable"],
    "device_{}": ["chosen", "no_cuda", "cuda_failed", "cuda_works"],
    "level{}": [1, 2, 3],
    "level{}_hint": [1, 2, 3],
    "surface_{}": SURFACES,
    "count_{}": SURFACES,
    "action_{}": ["block", "allow"],
    "reach_{}": ["block", "allow"],
    "type_{}": ["word", "regex", "sender", "user", "name", "like"],
    "example_{}": ["word", "regex", "sender", "user", "name"],
    "scope_{}": ["uploader", "series"],
    "this_{}": ["uploader", "series"],
    "kind_{}": ["all", "word", "regex", "name", "people", "allow", "imported", "off"],
    "source_{}": ["density", "author_level", "bot", "bot_account", "link"],
}
# Named after the daemon's codes. Its own English stands in for one that is missing.
OPTIONAL = ("skip_", "error_")


def names_in_use():
    calls = re.findall(r"\b(?:say|getMessage)\(\s*([^,()]*)", SOURCE)
    written = [name for call in calls for name in re.findall(r'(?:^|[?:]\s+)"(\w+)"', call)]
    in_markup = re.findall(r'(?:data-(?:text|label|placeholder)="|__MSG_)(\w+?)(?:"|__)', SOURCE)
    put_together = [form.format(member) for form, members in FAMILIES.items() for member in members]
    return {*written, *in_markup, *put_together}


def test_every_message_in_use_exists():
    assert len(names_in_use()) > 200
    assert names_in_use() - ENGLISH.keys() == set()


def test_every_message_is_in_use():
    used = names_in_use() | set(re.findall(r'"(\w+)"', SOURCE))
    assert [
        name for name in ENGLISH if name.removesuffix("_one") not in used and not name.startswith(OPTIONAL)
    ] == []


def test_chinese_has_the_same_messages_with_the_same_blanks():
    assert ENGLISH.keys() == CHINESE.keys()
    for name, english in ENGLISH.items():
        blanks = [
            set(re.findall(r"\$\d", text)) for text in (ENGLISH[name.removesuffix("_one")], CHINESE[name])
        ]
        assert blanks[0] == blanks[1], name
        assert english != CHINESE[name], name
