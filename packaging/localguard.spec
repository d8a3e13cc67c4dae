"""The PyInstaller folder bundle. build.py runs this in an environment of its own."""

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_delvewheel_libs_directory,
    collect_dynamic_libs,
    copy_metadata,
)

sys.path.insert(0, SPECPATH)

from notices import third_party_notices

from localguard import __version__
from localguard.system.programs import icon_file

HERE = Path(SPECPATH)
NOT_NEEDED = re.compile(
    r"""libonnxruntime\.so  # Its Python module has its own copy.
    | providers_tensorrt
    | ^lib(stdc\+\+|gcc_s)\.so  # Every Linux desktop has these.
    | ^(lib)?(cudart|nvcuda|cuda\.so)  # The builder's own CUDA and driver. Ours is under nvidia/.
    | ^opencc.clib.(bin|include|lib)""",
    re.VERBOSE,
)
ICON = None if sys.platform == "linux" else str(icon_file())

# ONNX Runtime loads these by their place in site-packages, so nothing links to them.
nvidia = collect_dynamic_libs("nvidia", search_patterns=["*.dll", "*.so.*"]) if find_spec("nvidia") else []
# On Windows it has a DLL of the same name as one of numpy's. PyInstaller would keep only numpy's.
_, opencc = collect_delvewheel_libs_directory("opencc")

analysis = Analysis(
    [str(HERE / "entry.py")],
    binaries=nvidia + opencc,
    datas=[
        *collect_data_files("localguard"),
        *collect_data_files("opencc", includes=["clib/share"]),
        *copy_metadata("flask"),
        *copy_metadata("waitress"),
    ],
    # readline is under the GPL. The rest is reached only by code that never runs.
    excludes=["readline", "curses", "huggingface_hub", "setuptools", "tkinter", "Xlib", "yaml"]
    + (["pystray", "PIL"] if sys.platform == "linux" else ["localguard.desktop.status_notifier"]),
    # The LGPL wants it replaceable.
    module_collection_mode={"pystray": "py"},
    # An archive would be repeated in each of the three programs.
    noarchive=True,
)
analysis.binaries = [entry for entry in analysis.binaries if not NOT_NEEDED.search(entry[0])]
analysis.datas = [entry for entry in analysis.datas if not NOT_NEEDED.search(entry[0])]

notices = Path(workpath) / "THIRD-PARTY-NOTICES.txt"
notices.write_text(third_party_notices(analysis.binaries + analysis.datas), "utf-8")
for file in (notices, HERE.parent / "LICENSE", HERE.parent / "NOTICE.md"):
    analysis.datas.append((f"notices/{file.name}", str(file), "DATA"))

modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        name=name,
        exclude_binaries=True,
        console=console,
        icon=ICON,
        codesign_identity=os.environ.get("LOCALGUARD_APPLE_IDENTITY") or None,
    )
    # A browser runs the host without showing its console.
    for name, console in (("localguard", True), ("localguard-host", True), ("localguard-desktop", False))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="LocalGuard")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="LocalGuard.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="io.github.localguard",
        info_plist={
            "CFBundleExecutable": "localguard-desktop",
            # In the menu bar, and not in the Dock.
            "LSUIElement": True,
            "LSBackgroundOnly": False,
            # ONNX Runtime needs it. macOS then refuses the app in the viewer's language, as on an Intel Mac.
            "LSMinimumSystemVersion": "14.0",
        },
    )
