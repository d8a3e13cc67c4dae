"""The extension's side of starting the daemon, against a stand-in for the native messaging host."""

import json
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.go_between import GoBetween
from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.own_pages import press
from tests.support.browser.replica import Replica, Video
from tests.support.daemon import free_port, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows finds hosts through its registry")

# Notes the message, then waits for the test to write its answer. An empty one makes it crash.
HOST = f"""#!{sys.executable}
import pathlib, sys, time
folder = pathlib.Path(__file__).parent
message = sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), sys.byteorder))
with (folder / "heard").open("ab") as heard:
    heard.write(message + b"\\n")
deadline = time.monotonic() + 60
while not (folder / "answer").exists() and time.monotonic() < deadline:
    time.sleep(0.02)
answer = (folder / "answer").read_bytes()
(folder / "answer").unlink()
sys.stdout.buffer.write(answer and len(answer).to_bytes(4, sys.byteorder) + answer)
"""
# Shifts the worker's pause between two tries by some milliseconds, and gives its length.
MOVE_PAUSE = """async ([port, shift]) => {
    const key = `start:${port}`;
    const attempt = (await chrome.storage.session.get(key))[key];
    await chrome.storage.session.set({ [key]: { ...attempt, at: attempt.at + shift } });
    return attempt.pauseMs;
}"""
IS_IDLE = "async () => !(await navigator.locks.query()).held.some(({ name }) => name === 'starting')"


class Host:
    def __init__(self, folder):
        self.program = folder / "host"
        self.program.write_text(HOST)
        self.program.chmod(0o755)
        (folder / "heard").touch()

    def heard(self):
        return [json.loads(line) for line in self.program.with_name("heard").read_text().splitlines()]

    def answer(self, **fields):
        draft = self.program.with_name("draft")
        draft.write_text(json.dumps(fields) if fields else "")
        draft.replace(draft.with_name("answer"))


def test_it_backs_off_respects_a_quit_and_starts_on_a_click(playwright, daemon, tmp_path):
    host, port = Host(tmp_path), free_port()
    wish = {"action": "start", "port": port}
    with launch(playwright, [port], host=host.program) as chromium:
        site = Replica(chromium.context.new_page())
        site.add_script("no-deadline.js")
        site.watch(Video(*MIXED))
        assert site.loaded() == MIXED, "the player waited for the host"
        wait_for(host.heard, "the host to be asked")
        popup = chromium.open_popup()
        title = popup.locator("#trouble-title")
        expect(title).to_have_text("LocalGuard is starting")
        host.answer(started=False, reason="quit", message="You quit.")
        expect(title).to_have_text("You quit LocalGuard")

        # It asks again after a pause, and the next is longer.
        assert popup.evaluate(MOVE_PAUSE, [port, -10_000]) == 10_000
        host.answer(started=False, reason="quit", message="You quit.")
        wait_for(lambda: len(host.heard()) == 2 and popup.evaluate(IS_IDLE), "the second try")
        assert popup.evaluate(MOVE_PAUSE, [port, 600_000]) == 20_000

        # Neither a page's requests nor a new worker cut it short.
        chromium.stop_worker()
        script = "() => Promise.all(Array.from({ length: 20 }, () => probe.forge({ body: new Blob(['x']) })))"
        assert site.page.evaluate(script) == [[]] * 20
        assert host.heard() == [wish] * 2

        for answer, detail in [
            ({}, "host has exited"),
            ({"started": False, "reason": "failed", "message": "<b>No room</b>"}, "<b>No room</b>"),
        ]:
            host.answer(**answer)
            press(popup, "Start LocalGuard")
            expect(popup.locator("#trouble-detail")).to_contain_text(detail)
            expect(title).to_have_text("LocalGuard could not be started")

        press(popup, "Start LocalGuard")
        expect(title).to_have_text("LocalGuard is starting")
        with GoBetween(port, daemon.port):
            host.answer(started=True)
            expect(site.on_screen()).to_have_text(HARMLESS)
            expect(popup.locator("#state")).to_have_text("Filtering")
        assert host.heard() == [wish] * 2 + [wish | {"insist": True}] * 3
