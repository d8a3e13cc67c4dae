"""Tells the browsers where the native host is and, on Linux, puts LocalGuard in the user's menu."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath

import platformdirs

from localguard.core.addresses import PINNED_ORIGINS
from localguard.core.resources import extension_folder
from localguard.system import entries
from localguard.system.autostart import start_at_login, starts_at_login, withdraw_autostart
from localguard.system.desktop_entry import ENTRY_NAME, desktop_entry
from localguard.system.programs import icon_file, program
from localguard.system.state import state_file, state_folder

HOST_NAME = "io.github.localguard.daemon"


def host_manifest(host: PurePath, *, firefox: bool) -> str:
    if firefox:
        extension = json.loads((extension_folder() / "manifest.firefox.json").read_bytes())
        allowed = {"allowed_extensions": [extension["browser_specific_settings"]["gecko"]["id"]]}
    else:
        allowed = {"allowed_origins": [f"{origin}/" for origin in sorted(PINNED_ORIGINS)]}
    about = {"name": HOST_NAME, "description": "Starts LocalGuard", "path": str(host), "type": "stdio"}
    return json.dumps(about | allowed, indent=2, ensure_ascii=False) + "\n"


def _manifest_entry(path: Path, *, firefox: bool) -> tuple[entries.FileEntry, str]:
    return entries.FileEntry(path), host_manifest(program("localguard-host"), firefox=firefox)


def chromium_folders(system: str) -> list[Path]:
    """The user data folders of the Chromium browsers on Linux or macOS. Opera also reads Chrome's."""
    if system == "darwin":
        base = Path.home() / "Library" / "Application Support"
        chrome, edge, chromium, vivaldi = "Google/Chrome", "Microsoft Edge", "Chromium", "Vivaldi"
    else:
        base = platformdirs.user_config_path()
        chrome, edge, chromium, vivaldi = "google-chrome", "microsoft-edge", "chromium", "vivaldi"
    usual = [base / name for name in (chrome, edge, chromium, vivaldi, "BraveSoftware/Brave-Browser")]
    # Betas and other editions add to the name, as in "Chrome Canary" and "Brave-Origin".
    patterns = (f"{chrome}*", f"{edge}*", f"{vivaldi}*", "BraveSoftware/*", "opera*", "com.operasoftware.*")
    in_use = sorted(state.parent for pattern in patterns for state in base.glob(f"{pattern}/Local State"))
    return list(dict.fromkeys([*usual, *in_use]))


def _in_folders(firefox: Path) -> Iterator[tuple[entries.FileEntry, str]]:
    for folder in (firefox, *(other / "NativeMessagingHosts" for other in chromium_folders(sys.platform))):
        yield _manifest_entry(folder / f"{HOST_NAME}.json", firefox=folder == firefox)


if sys.platform == "win32":

    def _entries() -> Iterator[tuple[entries.FileEntry | entries.RegistryEntry, str]]:
        # Brave, Vivaldi and Opera read Chrome's key.
        for browser in (r"Google\Chrome", r"Microsoft\Edge", "Chromium", "Mozilla"):
            manifest = state_file(f"host-{PurePath(browser).name.lower()}.json")
            yield _manifest_entry(manifest, firefox=browser == "Mozilla")
            key = rf"Software\{browser}\NativeMessagingHosts\{HOST_NAME}"
            yield entries.RegistryEntry(key), str(manifest)

elif sys.platform == "darwin":

    def _entries() -> Iterator[tuple[entries.FileEntry, str]]:
        return _in_folders(Path.home() / "Library/Application Support/Mozilla/NativeMessagingHosts")

else:

    def _entries() -> Iterator[tuple[entries.FileEntry, str]]:
        yield from _in_folders(Path.home() / ".mozilla" / "native-messaging-hosts")
        menu = entries.FileEntry(platformdirs.user_data_path() / "applications" / ENTRY_NAME)
        yield menu, desktop_entry(program("localguard-desktop"), icon_file())


def register() -> None:
    """Points everything at this copy, which may have been moved or replaced since the last time."""
    for entry, text in _entries():
        entry.write(text)
    if starts_at_login():
        start_at_login(True)


def unregister() -> None:
    """Removes all that this copy has left outside its own folder, except the viewer's data."""
    withdraw_autostart()
    wanted = list(_entries())
    first, text = wanted[0]
    if first.read() not in (text, None):
        return  # Another copy has registered itself since.
    for entry, _ in wanted:
        entry.remove()
    shutil.rmtree(state_folder(), ignore_errors=True)
