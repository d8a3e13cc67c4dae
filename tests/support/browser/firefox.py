"""Firefox with the extension loaded. It reaches one daemon; all other requests end at the replica's proxy."""

import json
import shutil
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from marionette_driver import By
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from tests.support.daemon import TIMEOUT_SECONDS, Daemon, free_port, wait_for

BINARY = shutil.which("firefox-esr") or shutil.which("firefox")

_EXTENSION = "WebExtensionPolicy.getByID(arguments[0]).extension"
# The console forgets a page's messages when the page goes.
_KEEP_ERRORS = """
    window.keptErrors = [];
    Services.console.registerListener((entry) => {
        if (!(entry instanceof Ci.nsIScriptError) || entry.flags !== entry.errorFlag) return;
        if (/^(moz-extension|https?):/.test(entry.sourceName)) window.keptErrors.push(entry.message);
    });"""
_EXPECTED_ERRORS = (
    "wss://broadcast.chat.bilibili.com",  # The proxy serves no socket.
    "after context unloaded",  # A closing tab does not await the answer to its last count.
    "NS_ERROR_NOT_INITIALIZED",  # Nor can it set the timer for asking again.
    "Unknown localization message",  # Optional ones. test_messages.py sees to the others.
)


class Firefox:
    def __init__(self, driver: Marionette, package: Path, daemon_port: int) -> None:
        self._driver = driver
        self._in_browser(_KEEP_ERRORS)
        # As "Load Temporary Add-on" does.
        self._id = Addons(driver).install(str(package), temp=True)
        wait_for(lambda: len(self.tabs()) == 2, "the guide to open")
        self.switch_to(self.tabs()[1])
        self.wait_until("document.querySelector('#begin')?.checkVisibility()")
        self.first_run_url = driver.get_url()
        self.origin = self.evaluate("location.origin")
        self.evaluate("browser.storage.local.set({ port: arguments[0] })", daemon_port)

    def open(self, url: str) -> str:
        """In a new tab, whose handle it gives."""
        tab = self._driver.open(type="tab")["handle"]
        self.switch_to(tab)
        self._driver.navigate(url)
        return tab

    def tabs(self) -> list[str]:
        return self._driver.window_handles

    def switch_to(self, tab: str, *, show: bool = True) -> None:
        self._driver.switch_to_window(tab, focus=show)

    def close_tabs(self) -> None:
        first, *others = self.tabs()
        for tab in others:
            self.switch_to(tab)
            self._driver.close()
        self.switch_to(first)

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        """In the page's own world."""
        return self._driver.execute_script(f"return {expression}", arguments, sandbox=None)

    def wait_until(self, expression: str) -> Any:
        return wait_for(lambda: self.evaluate(expression), expression)

    def expect(self, expression: str, expected: Any) -> None:
        try:
            wait_for(lambda: self.evaluate(expression) == expected, expression)
        except TimeoutError:
            assert self.evaluate(expression) == expected

    def click(self, selector: str) -> None:
        element = f"document.querySelector({json.dumps(selector)})"
        # As Playwright does. A notice that has just appeared takes no click.
        self.wait_until(
            f"{element}?.checkVisibility() && getComputedStyle({element}).pointerEvents !== 'none'"
        )
        self._driver.find_element(By.CSS_SELECTOR, selector).click()

    def hover(self, element: str) -> None:
        pointer = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        pointer.pointer_move(0, 0, origin=self.evaluate(element)).perform()

    def click_widget(self, host: str) -> str:
        """Clicks the first button in the closed shadow root of the expression `host`, and gives its text."""
        button = self.wait_until(host).shadow_root.find_element(By.CSS_SELECTOR, "button")
        wait_for(button.is_displayed, "the button to show")
        text = button.text
        button.click()
        return " ".join(text.split())

    def manifest_warnings(self) -> list[str]:
        return self._in_browser(f"return {_EXTENSION}.warnings", self._id)

    def take_errors(self) -> list[str]:
        """What the extension and the pages have thrown since the last call."""
        errors = self._in_browser("return window.keptErrors.splice(0)")
        return [error for error in errors if not any(expected in error for expected in _EXPECTED_ERRORS)]

    def stop_background(self) -> None:
        """As the browser does after 30 idle seconds. The next message starts it afresh."""
        self._in_browser(f"return {_EXTENSION}.terminateBackground()", self._id)

    def _in_browser(self, script: str, *arguments: Any) -> Any:
        with self._driver.using_context(Marionette.CONTEXT_CHROME):
            return self._driver.execute_script(script, arguments, sandbox="system", new_sandbox=False)


def _preferences(proxy_port: int, daemon_port: int) -> dict[str, Any]:
    return {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy_port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy_port,
        # Loopback too, so that a daemon on the default port is out of reach.
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.no_proxies_on": f"127.0.0.1:{daemon_port}",
        # Firefox's own services would otherwise go round a proxy that refuses them.
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        # No message reaches an installed LocalGuard's host, which would start the viewer's own daemon.
        "webextensions.native-messaging.max-output-message-bytes": 1,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "intl.locale.requested": "en-US",
        # Grants what the extension asks for, without the browser's own question.
        "extensions.webextOptionalPermissionPrompts": False,
    }


@contextmanager
def launch(folder: Path, proxy_port: int, daemon: Daemon) -> Iterator[Firefox]:
    """The download, the profile and the log go into `folder`."""
    package = folder / "localguard-firefox.zip"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        f"{daemon.url}/{package.name}"
    ) as download:
        package.write_bytes(download.read())
    driver = Marionette(
        app="fxdesktop",
        bin=BINARY,
        port=free_port(),
        headless=True,
        prefs=_preferences(proxy_port, daemon.port),
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        socket_timeout=2 * TIMEOUT_SECONDS,
    )
    try:
        driver.start_session({"acceptInsecureCerts": True})
        yield Firefox(driver, package, daemon.port)
    finally:
        driver.cleanup()
