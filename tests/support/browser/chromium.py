"""Chromium with the extension loaded, cut off from every address but the given loopback ports."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, JSHandle, Page, Playwright

from tests.support.daemon import ROOT, TIMEOUT_SECONDS

EXTENSION = ROOT / "extension"
PINNED_ID = "jdijmdlpcdppkbbjflpefpfackkfdphk"
HOST_NAME = "io.github.localguard.daemon"


class Chromium:
    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        worker = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
        self.extension_id = worker.url.split("/")[2]
        # A page with the extension's rights that, unlike the popup, asks the daemon nothing.
        self._inside = context.new_page()
        self._inside.goto(self.url("manifest.json"))
        self.first_run_url = self._close_guide()

    def url(self, path: str) -> str:
        return f"chrome-extension://{self.extension_id}/{path}"

    def use_port(self, port: int) -> None:
        self._inside.evaluate("port => chrome.storage.local.set({ port })", port)
        self.stop_worker()

    def token(self, port: int) -> str | None:
        return (
            self._inside.evaluate("() => chrome.storage.local.get()").get(f"pairing:{port}", {}).get("token")
        )

    def store(self, values: dict[str, Any]) -> None:
        self._inside.evaluate("values => chrome.storage.local.set(values)", values)

    def ask_tab(self, page: Page, message_type: str, **fields: Any) -> Any:
        """What the first frame with something to tell answers the extension's own pages."""
        return self._about(
            page, "(id, message) => chrome.tabs.sendMessage(id, message)", {"type": message_type, **fields}
        )

    def badge(self, page: Page) -> str:
        return self._about(page, "(tabId) => chrome.action.getBadgeText({ tabId })")

    def tooltip(self, page: Page) -> str:
        return self._about(page, "(tabId) => chrome.action.getTitle({ tabId })")

    def uninstall(self) -> None:
        self._inside.evaluate("() => void setTimeout(() => chrome.management.uninstallSelf())")

    def stop_worker(self) -> None:
        """As the browser does after 30 idle seconds. The next message starts it afresh."""
        session = self.context.new_cdp_session(self._inside)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()

    def open_popup(self, over: Page | None = None) -> Page:
        """The popup as a tab, where Playwright can drive it, told that `over` is the active one."""
        popup = self.context.new_page()
        if over:
            over.bring_to_front()
            tabs = self._inside.evaluate("() => chrome.tabs.query({ active: true })")
            popup.add_init_script(f"chrome.tabs.query = async () => {json.dumps(tabs)}")
            popup.bring_to_front()
        popup.goto(self.url("ui/popup/popup.html"))
        return popup

    def open_toolbar_popup(self, over: Page) -> JSHandle:
        """The window of the real popup, once it shows counts."""
        over.bring_to_front()
        self._inside.evaluate("() => chrome.action.openPopup()")
        return self._inside.wait_for_function(
            """() => chrome.extension.getViews({ type: 'popup' })
                .find((view) => view.document.querySelector('#counts')?.checkVisibility())""",
            polling=50,
        )

    def close_pages(self) -> None:
        for page in self.context.pages:
            if page != self._inside:
                page.close()

    def _about(self, page: Page, function: str, argument: Any = None) -> Any:
        page.bring_to_front()
        script = f"async (it) => ({function})((await chrome.tabs.query({{ active: true }}))[0].id, it)"
        return self._inside.evaluate(script, argument)

    def _close_guide(self) -> str:
        """Installing opens the guide, which would take the focus from the first test."""
        while not (guides := [page for page in self.context.pages if "/guide/" in page.url]):
            self._inside.wait_for_timeout(20)
        # Closed while it fetches the messages, it leaves the extension without any.
        guides[0].locator("#begin").wait_for()
        guides[0].close()
        return guides[0].url


@contextmanager
def _profile(host: Path | None) -> Iterator[Path]:
    """Its own entry for the native messaging host also keeps an installed LocalGuard from being started."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        hosts = Path(folder) / "NativeMessagingHosts"
        hosts.mkdir()
        entry = {
            "name": HOST_NAME,
            "description": "The test's own",
            "path": str(host or hosts / "missing"),
            "type": "stdio",
            "allowed_origins": [f"chrome-extension://{PINNED_ID}/"],
        }
        (hosts / f"{HOST_NAME}.json").write_text(json.dumps(entry))
        yield hosts.parent


@contextmanager
def launch(
    playwright: Playwright, ports: Sequence[int], extension: Path = EXTENSION, host: Path | None = None
) -> Iterator[Chromium]:
    """The extension is pointed at the first of `ports`. Its default port is out of reach."""
    reachable = [f"MAP 127.0.0.1:{port} 127.0.0.1:{port}" for port in ports]
    installed = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        _profile(host) as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=installed,
            # Playwright's default, the headless shell, cannot load extensions.
            channel=None if installed else "chromium",
            env={**os.environ, "LANGUAGE": "en_US"},
            ignore_default_args=["--disable-extensions"],
            args=[
                f"--load-extension={extension}",
                f"--host-resolver-rules={', '.join([*reachable, 'MAP * ~NOTFOUND'])}",
                "--no-proxy-server",
                "--lang=en-US",
            ],
        ) as context,
    ):
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        chromium = Chromium(context)
        chromium.use_port(ports[0])
        yield chromium
