"""An open page finds back to the daemon with no click, no popup and no new line."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Line
from tests.support.browser.lines import HARMLESS, INSULTS, MIXED
from tests.support.browser.own_pages import add_rules
from tests.support.browser.replica import Video
from tests.support.daemon import ROOT, Daemon, wait_for

LATER_VERSION = f"""#!{sys.executable}
import runpy, sys
sys.path.insert(0, {str(ROOT)!r})
import localguard
localguard.__version__ = "9.9.9"
runpy.run_module("localguard")
"""


def test_a_kill_during_judgement_releases_the_original_and_a_restart_resumes(site, chromium, daemon):
    later = (Line(text, time=360) for text in MIXED)
    site.watch(Video(*later, comments=[Comment(INSULTS[1]), Comment(HARMLESS[1])]))
    daemon.process.suspend()
    site.page.evaluate("() => { player.seek(360); return probe.judging() }")
    with daemon.stopped():
        assert site.loaded() == MIXED
        expect(site.on_screen()).to_have_text(MIXED)
        site.scroll_to_comments()
        expect(site.comments()).to_have_text([INSULTS[1], HARMLESS[1]])

    expect(site.on_screen()).to_have_text(HARMLESS)
    expect(site.comments()).to_have_text([HARMLESS[1]])
    # The reply is judged after all: only that tells which words are a crowd's.
    wait_for(lambda: chromium.ask_tab(site.page, "popup:report")["total"] == len(MIXED) + 2, "the reply")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a script that runs by itself")
def test_an_upgrade_keeps_the_pairing_and_one_without_tokens_pairs_again(site, chromium, elsewhere, tmp_path):
    home, program = tmp_path / "home", tmp_path / "localguard"
    program.write_text(LATER_VERSION)
    program.chmod(0o755)
    with Daemon(home, elsewhere) as old:
        add_rules(old, {"type": "word", "pattern": HARMLESS[0]})
        site.watch(Video(*MIXED))
        assert site.loaded() == HARMLESS[1:]
        token, revision = chromium.token(elsewhere), old.settings()["revision"]

    with Daemon(home, elsewhere, program) as new:
        assert new.call("GET", "/v1/health")["version"] == "9.9.9"
        assert new.settings()["revision"] != revision
        site.page.evaluate("navigateTo", site.host(Video(*MIXED)).cid)
        assert site.loaded() == HARMLESS[1:]
        assert chromium.token(elsewhere) == token

    shutil.rmtree(home)
    site.page.evaluate("navigateTo", site.host(Video(*MIXED)).cid)
    assert site.loaded() == MIXED
    with Daemon(home, elsewhere, program):
        expect(site.on_screen()).to_have_text(HARMLESS)
        assert chromium.token(elsewhere) not in (None, token)
