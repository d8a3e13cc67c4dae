"""The portable archive, unpacked in a folder with a Chinese name and a space, with no Python on PATH."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import Replica, Video
from tests.support.daemon import ROOT, wait_for
from tests.support.desktop import Session, built


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("我的 程序")
    subprocess.run(["tar", "-xf", built("*.tar.gz"), "-C", folder], check=True)
    return folder / "LocalGuard"


@pytest.fixture
def session(bundle, tmp_path):
    with Session(tmp_path / "观众 甲", bundle) as session:
        yield session


def test_the_first_launch_leads_to_filtered_danmaku_and_the_extension_restarts_it(
    session, bundle, chromium, playwright, spare_port
):
    session.port = spare_port
    first = session.start("localguard-desktop", "--port", session.port)
    page = chromium.context.new_page()
    page.goto(wait_for(session.shown, "the set-up page")[0])
    expect(page.locator("#device")).to_contain_text("runs on the CPU")
    extension = Path(page.locator("#folder").inner_text())
    assert extension.is_relative_to(session.data)

    # The browser itself needs the usual PATH, and its host is to have none of it.
    host = session.home / "host"
    settings = (f"{name}={value}" for name, value in session.environment.items())
    host.write_text(f"#!/bin/sh\nexec env -i {shlex.join([*settings, str(bundle / 'localguard-host')])}\n")
    host.chmod(0o755)
    with launch(playwright, [session.port], extension, host) as viewer:
        site = Replica(viewer.context.new_page())
        site.add_script("no-deadline.js")
        site.watch(Video(*MIXED))
        assert site.loaded() == HARMLESS

        first.kill()
        first.wait()
        site.watch(Video(*MIXED))
        expect(site.on_screen()).to_have_text(HARMLESS)
    (daemon,) = session.processes()
    assert Path(daemon.exe()) == bundle / "localguard-desktop"
    libraries = [mapping.path for mapping in daemon.memory_maps() if "python" in Path(mapping.path).name]
    assert libraries
    assert all(Path(library).is_relative_to(bundle) for library in libraries)


def test_it_holds_nothing_for_training_and_a_notice_for_all_else(bundle):
    inside = {path.name for path in (bundle / "_internal").iterdir()}
    assert inside.isdisjoint({"torch", "transformers", "training", "onnx"})
    assert list(bundle.rglob("*readline*")) == []
    contents = (bundle / "THIRD-PARTY-NOTICES.txt").read_text().partition("===")[0]
    for name in (
        "Python",
        "onnxruntime",
        "OpenCC",
        "quickjs-ng",
        "jeepney",
        "libsqlite3",
        "Model card: spam",
    ):
        assert f"\n- {name}" in contents


def test_it_passes_the_smoke_test_of_every_system(session, bundle):
    script = ROOT / "packaging" / "smoke_test.py"
    subprocess.run([sys.executable, script, bundle], env=session.environment, check=True)
    assert session.leftovers() == []
