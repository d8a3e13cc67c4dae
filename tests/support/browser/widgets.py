"""Reads and clicks the extension's controls in the page. Playwright cannot enter their closed shadow
roots; Chromium's developer tools can."""

from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page

from tests.support.daemon import wait_for

Node = dict[str, Any]


def _attributes(node: Node) -> dict[str, str]:
    flat = node.get("attributes", [])
    return dict(zip(flat[::2], flat[1::2], strict=True))


def _walk(node: Node) -> Iterator[Node]:
    if node["nodeName"] == "STYLE" or "hidden" in _attributes(node):
        return
    yield node
    frame = [node["contentDocument"]] if "contentDocument" in node else []
    for child in [*node.get("shadowRoots", []), *frame, *node.get("children", [])]:
        yield from _walk(child)


def _text(node: Node) -> str:
    return " ".join(part["nodeValue"] for part in _walk(node) if part["nodeName"] == "#text")


class Widgets:
    """A widget is a `fold`, the `picker` button, its `panel`, or the `timeline`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._session = page.context.new_cdp_session(page)

    def texts(self, widget: str, tag: str | None = None) -> list[str]:
        return [_text(node) or _attributes(node).get("title", "") for node in self._find(widget, tag)]

    def expect(self, widget: str, texts: list[str], tag: str | None = None) -> None:
        try:
            wait_for(lambda: self.texts(widget, tag) == texts, f"the {widget}")
        except TimeoutError:
            assert self.texts(widget, tag) == texts

    def click(self, widget: str, label: str = "", *, times: int = 1) -> None:
        """With the mouse, on the first button that has `label` in its text or its title."""
        self._page.mouse.click(*self._centre(self._button(widget, label)), click_count=times)

    def click_by_script(self, widget: str, label: str = "") -> None:
        """As a script would, if it could get at the button."""
        node = self._session.send("DOM.resolveNode", {"backendNodeId": self._button(widget, label)})
        call = {"objectId": node["object"]["objectId"], "functionDeclaration": "function () { this.click() }"}
        self._session.send("Runtime.callFunctionOn", call)

    def _button(self, widget: str, label: str) -> int:
        def matching() -> list[Node]:
            buttons = self._find(widget, "BUTTON")
            return [node for node in buttons if label in _text(node) + _attributes(node).get("title", "")]

        return wait_for(matching, f"{label!r} in the {widget}")[0]["backendNodeId"]

    def _centre(self, node: int) -> tuple[float, float]:
        self._session.send("DOM.scrollIntoViewIfNeeded", {"backendNodeId": node})
        corners = self._session.send("DOM.getContentQuads", {"backendNodeId": node})["quads"][0]
        return sum(corners[::2]) / 4, sum(corners[1::2]) / 4

    def _find(self, widget: str, tag: str | None) -> list[Node]:
        # Waiting in Playwright, unlike sleeping, lets the replica answer the page's requests.
        self._page.wait_for_timeout(0)
        document = self._session.send("DOM.getDocument", {"depth": -1, "pierce": True})["root"]
        hosts = [
            node for node in _walk(document) if _attributes(node).get("data-localguard-widget") == widget
        ]
        return [node for host in hosts for node in _walk(host) if node["nodeName"] == tag] if tag else hosts
