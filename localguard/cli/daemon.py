"""The commands that run the daemon and look after it."""

import platform
import sys
import threading
import time
import webbrowser
from importlib.metadata import version

import click
import onnxruntime

from localguard import __version__
from localguard.cli.desktop import last_port_option
from localguard.cli.language import translated
from localguard.cli.models import model_options
from localguard.cli.terminal import padded, say
from localguard.core.addresses import ADDRESS, DEFAULT_PORT
from localguard.core.errors import LocalGuardError
from localguard.core.messages import Message
from localguard.pipeline import Pipeline
from localguard.server.app import create_app
from localguard.server.listening import running_version, serve_forever, take_port
from localguard.server.page import link_for_the_user
from localguard.storage.store import Store
from localguard.storage.tokens import Client, Tokens
from localguard.system.folders import data_folder
from localguard.system.state import forget_quit, state_folder
from localguard.system.unpacked import last_unpacked_extension, unpacked_extension

_no_browser_option = click.option(
    "--no-browser", is_flag=True, help="Print the status page's link without opening it."
)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@_no_browser_option
@model_options
def serve(port: int, no_browser: bool, pipeline: Pipeline) -> None:
    """Run the daemon on 127.0.0.1. Port 0 takes any free one."""
    with take_port(port) as listener:
        port = listener.getsockname()[1]
        forget_quit()
        store = Store(data_folder())
        tokens = Tokens(store)
        pipeline.models.load_ahead()
        app = create_app(pipeline, store, port, lambda: _show_page(tokens, port, in_browser=not no_browser))
        say(
            Message(
                "LocalGuard {version} is running at http://{address}:{port}/ (Ctrl+C stops it).",
                version=__version__,
                address=ADDRESS,
                port=port,
            )
        )
        say(Message("Extension folder: {folder}", folder=unpacked_extension()))
        # The page is for setting up: a viewer who has paired, or a script, does not want a tab each time.
        _show_page(tokens, port, in_browser=not no_browser and sys.stdout.isatty() and not tokens.clients())
        serve_forever(app, listener)


@click.command("open")
@last_port_option
@_no_browser_option
@click.option(
    "--any-user",
    is_flag=True,
    help="Print a link that also works in a browser under another account, or outside WSL.",
)
def open_page(port: int, no_browser: bool, any_user: bool) -> None:
    """Open the running daemon's full status page."""
    if not running_version(port):
        raise LocalGuardError(
            Message("LocalGuard is not running on port {port}. Start it with `localguard serve`.", port=port)
        )
    tokens = Tokens(Store(data_folder()))
    link = tokens.page_link(port) if any_user else link_for_the_user(tokens, port)
    say(link)
    if not no_browser and not any_user:
        webbrowser.open(link)


@click.command()
@click.option("--name", default="script", show_default=True, help="What the status page calls this token.")
@click.option("--revoke", type=int, metavar="ID", help="Revoke a client instead; `doctor` lists the ids.")
def token(name: str, revoke: int | None) -> None:
    """Print a new token for your own scripts."""
    tokens = Tokens(Store(data_folder()))
    if revoke is None:
        say(tokens.issue("client", name))
    elif not tokens.revoke(revoke):
        raise LocalGuardError(
            Message("No client has the id {id}. `localguard doctor` lists them.", id=revoke)
        )


@click.command()
@last_port_option
@model_options
def doctor(port: int, pipeline: Pipeline) -> None:
    """Show versions, the device in use, models, port and pairing."""
    # The GPU build's distribution has another name.
    libraries = (
        f"onnxruntime {onnxruntime.__version__}, flask {version('flask')}, waitress {version('waitress')}"
    )
    _fact(Message("Version"), f"LocalGuard {__version__}, Python {platform.python_version()}, {libraries}")
    _fact(Message("System"), platform.platform())
    _fact(Message("Extension"), str(last_unpacked_extension()))
    _fact(Message("Data"), str(data_folder()))
    _fact(Message("Logs"), str(state_folder()))
    _fact(Message("Port"), Message("{name}: {cause}", name=port, cause=_port_state(port)))
    store = Store(data_folder(), read_only=True)
    try:
        clients = list(map(_client_line, Tokens(store).clients()))
    except LocalGuardError as error:
        clients = [translated(error)]
    for line in clients or [Message("nothing is paired yet; the extension pairs itself once it is loaded")]:
        _fact(Message("Pairing"), line)
    for path in store.set_aside():
        _fact(Message("Damaged"), Message("{path} was set aside", path=path))

    models = pipeline.models
    for slot in models.slots:
        state = Message("loads") if slot.get() else slot.problem
        _fact(Message("Model"), Message("{name}: {cause}", name=slot.folder.name, cause=state))
    _fact(Message("Device"), f"{models.device.state.provider}. {translated(models.device.state.message)}")
    if any(slot.problem for slot in models.slots):
        raise LocalGuardError("A model is damaged or missing. The others go on.")


def _fact(label: Message, value: str) -> None:
    say(padded(translated(label), 11) + translated(value))


def _client_line(client: Client) -> str:
    name = f"{client.name} ({client.browser})" if client.browser else client.name
    if client.last_used is None:
        return f"{client.id}: {name}"
    last_used = time.strftime("%Y-%m-%d %H:%M", time.localtime(client.last_used))
    return Message("{id}: {name}, last used {time}", id=client.id, name=name, time=last_used)


def _port_state(port: int) -> str:
    try:
        take_port(port).close()
    except LocalGuardError as error:
        running = running_version(port)
        return Message("LocalGuard {version} is running", version=running) if running else translated(error)
    return Message("free; LocalGuard is not running")


def _show_page(tokens: Tokens, port: int, *, in_browser: bool) -> None:
    link = link_for_the_user(tokens, port)
    say(Message("Status page (this link works once): {link}", link=link))
    if in_browser:
        # Starting a browser can block until it exits.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
