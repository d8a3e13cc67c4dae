"""The `localguard` command. Exit status: 0 done, 2 bad input or usage, or not done."""

import sys
from typing import Any

import click

from localguard import __version__
from localguard.cli.backup import backup, restore
from localguard.cli.bench import bench
from localguard.cli.check import check
from localguard.cli.daemon import doctor, open_page, serve, token
from localguard.cli.desktop import autostart, desktop, quit_daemon, register, unregister
from localguard.cli.filtering import filter_file
from localguard.cli.language import translate_click
from localguard.cli.models import shared_options
from localguard.cli.opinions import opinions
from localguard.cli.rules import rules
from localguard.cli.terminal import guarded_streams, warn
from localguard.core.errors import LocalGuardError
from localguard.core.messages import Message


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        with guarded_streams():
            return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (LocalGuardError, OSError) as error:
            warn(Message("Error: {message}", message=error))
            raise click.exceptions.Exit(2) from None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    commands=[
        serve,
        check,
        filter_file,
        opinions,
        rules,
        backup,
        restore,
        token,
        open_page,
        doctor,
        desktop,
        quit_daemon,
        autostart,
        register,
        unregister,
        bench,
    ],
)
@click.version_option(__version__, prog_name="localguard")
@shared_options
@click.pass_context
def main(context: click.Context) -> None:
    """Hides insults, fights, ads and junk in bilibili's danmaku. With no command, runs the daemon."""
    if context.invoked_subcommand is None:
        context.invoke(serve)


translate_click(main)


def desktop_main() -> None:
    """The program `localguard-desktop`, which has no console on Windows."""
    main(["desktop", *sys.argv[1:]], prog_name="localguard")
