"""The commands for running without a terminal."""

import click

from localguard.cli.models import chosen_options, shared_options
from localguard.cli.terminal import say
from localguard.core.addresses import DEFAULT_PORT
from localguard.core.messages import Message
from localguard.desktop.last_models import last_models
from localguard.desktop.quitting import ask_to_quit
from localguard.inference.memory import prepare_for_judging
from localguard.server.listening import running_version
from localguard.system import registration, state
from localguard.system.autostart import start_at_login, starts_at_login
from localguard.system.folders import data_folder

last_port_option = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=state.last_port,
    help=f"By default the one that `desktop` last used, at first {DEFAULT_PORT}.",
)


@click.command()
@last_port_option
@click.option(
    "--background", is_flag=True, help="As at login: open no page, and keep the last --device and --models."
)
@shared_options
def desktop(port: int, background: bool) -> None:
    """Run the daemon with a tray icon and a log file, and open its page."""
    # Only here, so that no other command pays for the tray.
    from localguard.desktop.launch import launch

    prepare_for_judging()
    # Not by hand too, or nothing would lead back to the shipped models.
    folder, device = chosen_options(*last_models()) if background else chosen_options()
    launch(folder, device, port, by_hand=not background)


@click.command("quit")
@last_port_option
def quit_daemon(port: int) -> None:
    """End the daemon. The extension leaves it off until you start it."""
    state.note_quit()
    if running_version(port):
        ask_to_quit(port)
        say(Message("LocalGuard has quit."))
    else:
        say(Message("LocalGuard is not running on port {port}.", port=port))


@click.command()
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
def autostart(switch: str | None) -> None:
    """Start LocalGuard at login, or not. Alone, it says which holds."""
    if switch:
        start_at_login(switch == "on")
    say(Message("Start at login is on.") if starts_at_login() else Message("Start at login is off."))


@click.command()
def register() -> None:
    """Let the extension start this copy of LocalGuard. `desktop` does so too."""
    registration.register()
    say(Message("The extension can now start LocalGuard in Chrome, Edge, Chromium and Firefox."))


@click.command()
def unregister() -> None:
    """Undo `register` and `autostart`, and remove the logs. Your data stays."""
    registration.unregister()
    say(
        Message(
            "This copy of LocalGuard can now be deleted. Your data stays in {folder}.", folder=data_folder()
        )
    )
