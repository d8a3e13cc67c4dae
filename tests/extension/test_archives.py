"""What the stores are given. test_firefox.py runs Firefox's archive."""

import json
import os
import shutil
import struct
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest

from localguard import __version__
from localguard.system import extension_zip
from localguard.system.extension_zip import zipped
from tests.support.browser.chromium import EXTENSION
from tests.support.daemon import ROOT

BROWSERS = ["chrome", "edge", "firefox"]


def test_the_command_writes_one_for_each_store(tmp_path):
    without_packages = [sys.executable, "-S"]
    subprocess.run(
        [*without_packages, ROOT / "packaging/extension_archives.py", "--out", tmp_path], check=True
    )
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        f"localguard-extension-{__version__}-{browser}.zip": zipped(browser) for browser in BROWSERS
    }


def test_dates_modes_and_stray_files_change_no_byte(tmp_path, monkeypatch):
    expected = zipped("chrome")
    copy = shutil.copytree(EXTENSION, tmp_path / "扩展 2")
    os.utime(copy / "shared/site.js", (0, 0))
    (copy / "shared/site.js").chmod(0o700)
    for stray in (".DS_Store", "._site.js", "site.js~", "icons/Thumbs.db"):
        (copy / stray).touch()
    monkeypatch.setattr(extension_zip, "extension_folder", lambda: copy)
    assert zipped("chrome") == expected


@pytest.mark.parametrize("browser", BROWSERS)
def test_it_is_whole_and_meets_the_stores_rules(browser):
    archive = ZipFile(BytesIO(zipped(browser)))
    files = {path.relative_to(EXTENSION).as_posix() for path in EXTENSION.rglob("[!.]*.*")}
    assert set(archive.namelist()) == files - {"manifest.firefox.json", "README.md"}

    manifest = json.loads(archive.read("manifest.json"))
    assert "key" not in manifest
    assert manifest["version"] == __version__
    assert manifest["permissions"] == ["nativeMessaging", "storage"]
    assert manifest["host_permissions"] == ["http://127.0.0.1/*"]
    assert ("service_worker" in manifest["background"]) == (browser != "firefox")
    assert ("browser_specific_settings" in manifest) == (browser == "firefox")
    for size in (16, 48, 128):
        assert struct.unpack(">II", archive.read(manifest["icons"][str(size)])[16:24]) == (size, size)
    for locale in ("en", "zh_CN"):
        messages = json.loads(archive.read(f"_locales/{locale}/messages.json"))
        assert len(messages["description"]["message"]) <= 132
