"""The replica of the site in one of Playwright's tabs, at bilibili's own URLs."""

import json
import re
from collections.abc import Callable
from typing import Literal, TypeVar

from playwright.sync_api import Frame, Locator, Page, Request, Route, WebSocketRoute
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.support.browser.content import Line, Named, Post, Room, Video
from tests.support.browser.hosting import CORS, FILES, ORIGIN, Hosting, is_danmaku_url

__all__ = ["CORS", "FILES", "ORIGIN", "Line", "Replica", "Video"]

Content = TypeVar("Content", Video, Post, Room)

_COUNTED = r"""(selector) => [...document.querySelectorAll(selector)].flatMap((node) => {
    const after = getComputedStyle(node, '::after');
    const strings = after.visibility === 'visible' ? [...after.content.matchAll(/"(.*?)"/g)] : [];
    const drawn = strings.map(([, text]) => text).join('').replace('\u00a0', ' ');
    const own = node.querySelector('.danmaku-item-right') ?? node;
    const text = own.checkVisibility({ visibilityProperty: true }) ? own.textContent : '';
    return (node.checkVisibility() && text + drawn) || [];
})"""


class Replica:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.requests: list[Request] = []
        self.errors: list[str] = []
        self._hosting = Hosting()
        self._sockets: list[WebSocketRoute] = []
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.route(re.compile(r"^https://[^/]+\.(bilibili|hdslb)\.com/"), self._serve)
        page.route_web_socket(
            re.compile(r"\.chat\.bilibili\.com"), lambda socket: self._sockets.append(socket)
        )

    def host(self, content: Content) -> Content:
        self._hosting.add(content)
        return content

    def answer(self, marker: str, respond: Callable[[Route], None]) -> None:
        """Takes over every URL that holds `marker`."""
        self.page.route(re.compile(re.escape(marker)), lambda route: respond(route))

    def add_script(self, name: str) -> None:
        """Runs a file of site/ in the next page, ahead of the extension."""
        self.page.add_init_script(path=FILES / name)

    def set_engine(self, predicate: Literal["absent", "ignored"]) -> None:
        """The next page's player cannot be hooked, so its replies are cut."""
        self.page.add_init_script(f"window.replicaEngine = '{predicate}'")

    def log_in(self, viewer: Named) -> None:
        cookie = {"name": "DedeUserID", "value": str(viewer.id), "domain": ".bilibili.com", "path": "/"}
        self.page.context.add_cookies([cookie])  # type: ignore[list-item]

    def watch(self, video: Video, path: str = "/video/av") -> Video:
        self.page.goto(f"{ORIGIN}{path}{self.host(video).cid}")
        self.loaded()
        return video

    def loaded(self, player: str = "player") -> list[str]:
        """The texts that the player has and may draw, once none is loading or being judged."""
        script = f"window.extensionRuns && probe.drawable({player})"
        return self.page.wait_for_function(script, polling=20).json_value()

    def received(self) -> list[str]:
        """With the texts that are withheld."""
        self.loaded()
        return self.page.evaluate("player.lines.map((line) => line.text)")

    def push(self, text: str, *, liked: bool = False) -> Locator:
        """Sends a line over the socket, and gives its node once the player shows it."""
        while not self._sockets:
            self.page.wait_for_timeout(20)
        self._sockets[-1].send(json.dumps({"text": text, "liked": liked}))
        node = self.page.locator("#main .bili-danmaku-x-show", has_text=text).last
        node.wait_for(state="attached")
        return node

    def on_screen(self, root: str = "#main") -> Locator:
        return self.page.locator(f"{root} .bili-danmaku-x-show:visible")

    def expect_on_screen(self, texts: list[str]) -> None:
        """In any order, and once no line is being held for its verdict."""
        script = """(expected) => {
            const nodes = [...document.querySelectorAll('#main .bili-danmaku-x-show')];
            const seen = nodes.filter((node) => node.checkVisibility({ visibilityProperty: true }));
            return nodes.every((node) => node.getAnimations().length === 0)
                && `${seen.map((node) => node.textContent).sort()}` === `${expected.sort()}`;
        }"""
        try:
            self.page.wait_for_function(script, arg=texts, polling=20)
        except PlaywrightTimeout:
            assert sorted(self.on_screen().all_text_contents()) == sorted(texts)
            raise

    def expect_counted(self, selector: str, lines: list[str], *, in_order: bool = True) -> None:
        """The visible matches, each with the count that is drawn after it."""
        sort = "" if in_order else ".sort()"
        script = f"JSON.stringify(({_COUNTED})(selector){sort}) === JSON.stringify(lines{sort})"
        try:
            self.page.wait_for_function(f"([selector, lines]) => {script}", arg=[selector, lines], polling=20)
        except PlaywrightTimeout:
            assert self.page.evaluate(_COUNTED, selector) == lines
            raise

    def scroll_to_comments(self) -> None:
        """They load only then."""
        self.page.locator("bili-comments").first.evaluate("(section) => section.scrollIntoView()")
        self.page.locator("bili-comment-thread-renderer").first.wait_for(state="attached")

    def comments(self) -> Locator:
        """The texts of the comments and sub-replies that can be read."""
        return self.page.locator("bili-rich-text #contents:visible")

    def enter(self, room: Room | None = None, *, in_frame: bool = False) -> Frame:
        """The frame that has the room, where `room.say(…)` of site/room.js sends a message."""
        room = self.host(room or Room())
        self.page.goto(f"https://live.bilibili.com/{room.id}{'?event' if in_frame else ''}")
        frame = self.page.frames[-1]
        frame.wait_for_function("window.extensionRuns && document.readyState === 'complete'", polling=20)
        return frame

    def _serve(self, route: Route) -> None:
        if is_danmaku_url(route.request.url):
            self.requests.append(route.request)
        reply = self._hosting.reply(route.request.url)
        route.fulfill(
            status=reply.status, headers=dict(reply.headers), content_type=reply.content_type, body=reply.body
        )
