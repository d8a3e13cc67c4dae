"""What the bundle's three programs run. They share every other file, and differ by name."""

import os
import sys
from pathlib import Path

# What this process starts must not inherit the bundle's libraries: a browser would load them, and fail.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
# Nor is a LocalGuard that it starts a part of this one.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

name = Path(sys.executable).stem.lower()
if name == "localguard-host":
    from localguard.desktop import host

    host.main()
else:
    from localguard import cli

    if name == "localguard-desktop":
        cli.desktop_main()
    else:
        cli.main(prog_name="localguard")
