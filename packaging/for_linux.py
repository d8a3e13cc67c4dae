"""The .deb and the portable archive."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path, PurePosixPath

from localguard import __version__
from localguard.system.desktop_entry import ENTRY_NAME, desktop_entry
from localguard.system.programs import icon_file
from localguard.system.registration import HOST_NAME, host_manifest

HERE = Path(__file__).resolve().parent
INSTALLED = PurePosixPath("/opt/localguard")
HOST_FOLDERS = ("etc/opt/chrome", "etc/opt/edge", "etc/chromium", "usr/lib/mozilla")


def build(bundle: Path, stem: str, *, quick: bool) -> list[Path]:
    # With gzip, CUDA's libraries alone come near the size that a release allows.
    suffix, packer = ("xz", "xz -T0") if (bundle / "_internal/nvidia").exists() else ("gz", "gzip")
    deb, archive = Path(f"{stem}.deb"), Path(f"{stem}-linux.tar.{suffix}")
    _drop_debug_symbols(bundle / "_internal")
    with tempfile.TemporaryDirectory(dir=bundle.parent) as folder:
        _lay_out(bundle, Path(folder))
        compression = ["-Zgzip", "-z1"] if quick else ["-Zxz"]
        subprocess.run(["dpkg-deb", "--root-owner-group", *compression, "--build", folder, deb], check=True)
    tar = ["tar", "--owner=0", "--group=0", "--numeric-owner", "-I", f"{packer} -{1 if quick else 6}"]
    subprocess.run([*tar, "-cf", archive, "-C", bundle.parent, bundle.name], check=True)
    return [deb, archive]


def _drop_debug_symbols(libraries: Path) -> None:
    """Not everywhere: `strip` breaks the libraries that numpy's builder has patched."""
    patterns = ("libpython*", "*.so", "python3*/lib-dynload/*.so")
    files = {file for pattern in patterns for file in libraries.glob(pattern) if not file.is_symlink()}
    subprocess.run(["strip", "--strip-debug", *files], check=True)


def _lay_out(bundle: Path, root: Path) -> None:
    def at(path: str) -> Path:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        return root / path

    shutil.copytree(bundle, root / INSTALLED.relative_to("/"), symlinks=True, copy_function=os.link)
    at("usr/bin/localguard").symlink_to(INSTALLED / "localguard")
    shutil.copy(icon_file(), at("usr/share/icons/hicolor/128x128/apps/localguard.png"))
    entry = desktop_entry(INSTALLED / "localguard-desktop", PurePosixPath("localguard"))
    at(f"usr/share/applications/{ENTRY_NAME}").write_text(entry, "utf-8")
    for folder in HOST_FOLDERS:
        manifest = host_manifest(INSTALLED / "localguard-host", firefox="mozilla" in folder)
        at(f"{folder}/native-messaging-hosts/{HOST_NAME}.json").write_text(manifest, "utf-8")
    terms = b"\n".join((bundle / name).read_bytes() for name in ("LICENSE", "NOTICE.md"))
    at("usr/share/doc/localguard/copyright").write_bytes(terms)

    control = (HERE / "deb" / "control").read_text("utf-8")
    at("DEBIAN/control").write_text(
        control.format(
            version=__version__,
            architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
            # The bundled Python needs the C library that it was built on, or a later one.
            glibc=platform.libc_ver()[1],
            kilobytes=sum(file.lstat().st_size for file in root.rglob("*")) // 1024,
        ),
        "utf-8",
    )
    shared = (HERE / "deb" / "processes.sh").read_bytes()
    for script in ("postinst", "prerm"):
        at(f"DEBIAN/{script}").write_bytes(shared + (HERE / "deb" / f"{script}.sh").read_bytes())
        at(f"DEBIAN/{script}").chmod(0o755)
    # Whatever the builder's umask, every user runs it.
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)
