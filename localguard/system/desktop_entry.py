"""Writes the freedesktop.org entry that starts LocalGuard on Linux, from a menu or at login."""

import re
from pathlib import PurePath

ENTRY_NAME = "localguard.desktop"


def desktop_entry(program: PurePath, icon: PurePath, *options: str) -> str:
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "LocalGuard",
        "Comment": "Hides insults, fights, ads and junk on bilibili",
        "Comment[zh_CN]": "屏蔽 B 站的辱骂、引战、广告和灌水",
        "Exec": " ".join([f'"{quoted}"', *options]),
        # An entry that outlives its program is then ignored.
        "TryExec": str(program),
        "Icon": str(icon),
        "Categories": "Network;",
        "StartupNotify": "false",
    }
    lines = (f"{key}={value}".replace("\\", r"\\").replace("\n", r"\n") for key, value in fields.items())
    return "\n".join(["[Desktop Entry]", *lines, ""])
