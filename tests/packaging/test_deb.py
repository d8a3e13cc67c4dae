"""Installs, upgrades and removes the .deb on this very system, for a user that it adds and removes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from localguard import __version__
from tests.support.daemon import wait_for
from tests.support.desktop import HOST_FILE, Session, built

pytestmark = pytest.mark.skipif(
    os.environ.get("LOCALGUARD_TEST_DEB") != "1",
    reason="LOCALGUARD_TEST_DEB=1 lets it install a package, as root",
)
INSTALLED = Path("/opt/localguard")
USER = "localguard-test"


def run(*command):
    return subprocess.check_output(command, text=True)


@pytest.fixture
def session():
    assert not INSTALLED.exists(), "LocalGuard is installed, and this test would remove it"
    home = Path("/home", USER)
    run("useradd", "--create-home", "--skel", "/dev/null", "--home-dir", home, USER)
    try:
        with Session(home, INSTALLED, USER) as session:
            yield session
    finally:
        run("dpkg", "--purge", "localguard")
        run("userdel", "--force", USER)
        shutil.rmtree(home)


@pytest.fixture
def older(tmp_path):
    """The same package under a lower version, with a file that the real one lacks."""
    tree = tmp_path / "older"
    run("dpkg-deb", "--raw-extract", built("*.deb"), tree)
    control = tree / "DEBIAN/control"
    control.write_text(re.sub("Version: .*", "Version: 0.0.1", control.read_text()))
    (tree / "opt/localguard/_internal/localguard/extension/old.js").touch()
    run("dpkg-deb", "-Znone", "--build", tree, tmp_path / "older.deb")
    return tmp_path / "older.deb"


def test_it_is_installed_upgraded_and_removed(session, older):
    run("dpkg", "--install", older)
    files = [Path(line) for line in run("dpkg", "--listfiles", "localguard").splitlines()]
    files = [file for file in files if not file.is_dir()]
    manifests = [file for file in files if file.name == HOST_FILE]
    assert len(manifests) == 4
    assert all(f'"{INSTALLED}/localguard-host"' in manifest.read_text() for manifest in manifests)
    run("desktop-file-validate", "/usr/share/applications/localguard.desktop")
    assert __version__ in run("/usr/bin/localguard", "--version")

    session.run("rules", "add", "word", "剧透狗")
    session.run("autostart", "on")
    assert session.ask_host() == {"started": True}
    (daemon,) = session.processes()
    extension = session.data / "desktop/extension"
    assert (extension / "old.js").exists()

    run("dpkg", "--install", built("*.deb"))
    wait_for(lambda: not (extension / "old.js").exists() and session.page(), "the new version")
    assert session.processes() == [daemon]
    assert "/opt/localguard" not in "".join(
        re.findall(".*deleted.*", Path(f"/proc/{daemon.pid}/maps").read_text())
    )
    assert str(extension) in session.page()
    assert session.shown() == []
    assert "剧透狗" in session.run("rules", "list")
    assert "is on" in session.run("autostart")

    run("dpkg", "--remove", "localguard")
    assert session.processes() == []
    assert [file for file in [INSTALLED, *files] if os.path.lexists(file)] == []
    assert session.leftovers() == []
    assert "剧透狗".encode() in (session.data / "localguard.sqlite3").read_bytes()
