"""The commands that run the daemon and look after it."""

import platform
import sys
import threading
import webbrowser
from importlib.metadata import version

import click

from localguard import __version__
from localguard.errors import LocalGuardError
from localguard.pipeline import Pipeline
from localguard.runtime import MODELS, extension_folder, models_fingerprint, open_session
from localguard.server.app import create_app
from localguard.server.listening import ADDRESS, running_version, serve_forever, take_port
from localguard.store import Store, data_folder
from localguard.tokens import Tokens

DEFAULT_PORT = 17450

_port_option = click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
_no_browser_option = click.option(
    "--no-browser", is_flag=True, help="Print the status page's link without opening it."
)


@click.command()
@_port_option
@_no_browser_option
def serve(port: int, no_browser: bool) -> None:
    """Run the daemon on 127.0.0.1. Port 0 takes any free one."""
    with take_port(port) as listener:
        port = listener.getsockname()[1]
        store = Store(data_folder())
        tokens = Tokens(store)
        app = create_app(Pipeline(), store, port, lambda: _show_page(tokens, port, in_browser=not no_browser))
        click.echo(f"LocalGuard {__version__} is running at http://{ADDRESS}:{port}/ (Ctrl+C stops it).")
        click.echo(f"Extension folder: {extension_folder()}")
        # The page is for setting up: a viewer who has paired, or a script, does not want a tab each time.
        _show_page(tokens, port, in_browser=not no_browser and sys.stdout.isatty() and not tokens.clients())
        serve_forever(app, listener)


@click.command("open")
@_port_option
@_no_browser_option
def open_page(port: int, no_browser: bool) -> None:
    """Open the running daemon's full status page."""
    if not running_version(port):
        raise LocalGuardError(f"LocalGuard is not running on port {port}. Start it with `localguard serve`.")
    link = Tokens(Store(data_folder())).page_link(port)
    click.echo(link)
    if not no_browser:
        webbrowser.open(link)


@click.command()
@click.option("--name", default="script", show_default=True, help="What the status page calls this token.")
@click.option("--revoke", type=int, metavar="ID", help="Revoke a client instead; `doctor` lists the ids.")
def token(name: str, revoke: int | None) -> None:
    """Print a new token for your own scripts."""
    tokens = Tokens(Store(data_folder()))
    if revoke is None:
        click.echo(tokens.issue("client", name))
    elif not tokens.revoke(revoke):
        raise LocalGuardError(f"No client has the id {revoke}. `localguard doctor` lists them.")


@click.command()
@_port_option
def doctor(port: int) -> None:
    """Show versions, the device in use, models, port and pairing."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("onnxruntime", "flask", "waitress"))
    click.echo(f"Version    LocalGuard {__version__}, Python {platform.python_version()}, {libraries}")
    click.echo(f"System     {platform.platform()}")
    click.echo(f"Extension  {extension_folder()}")
    click.echo(f"Data       {data_folder()}")
    click.echo(f"Port       {port}: {_port_state(port)}")
    try:
        clients = [f"{client.id}: {client.name}" for client in Tokens(Store(data_folder())).clients()]
    except LocalGuardError as error:
        clients = [str(error)]
    for line in clients or ["nothing is paired yet; the extension pairs itself once it is loaded"]:
        click.echo(f"Pairing    {line}")

    Pipeline()
    for model in sorted(MODELS.glob("*/model.onnx")):
        click.echo(f"Model      {model.parent.name}: loads, {model.stat().st_size / 1e6:.1f} MB")
        click.echo(f"Device     {open_session(model).get_providers()[0]}")
    click.echo(f"Models id  {models_fingerprint()}")


def _port_state(port: int) -> str:
    try:
        take_port(port).close()
    except LocalGuardError as error:
        running = running_version(port)
        return f"LocalGuard {running} is running" if running else str(error)
    return "free; LocalGuard is not running"


def _show_page(tokens: Tokens, port: int, *, in_browser: bool) -> None:
    link = tokens.page_link(port)
    click.echo(f"Status page (this link works once): {link}")
    if in_browser:
        # Starting a browser can block until it exits.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
