"""Where the viewer's data lies."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("LOCALGUARD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("LocalGuard", appauthor=False)
