"""The `localguard` command. Exit status: 0 done, 2 bad input or usage."""

import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from localguard import __version__
from localguard.cli.backup import backup, restore
from localguard.cli.bench import bench
from localguard.cli.daemon import doctor, open_page, serve, token
from localguard.cli.desktop import autostart, desktop, quit_daemon, register, unregister
from localguard.cli.judging import check, filter_file
from localguard.cli.models import shared_options
from localguard.cli.opinions import opinions
from localguard.cli.rules import rules
from localguard.core.errors import LocalGuardError


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Python leaves a closed stream as None, as under `pythonw`.
        sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
        sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
        # A redirected stream on Windows has a legacy encoding, which cannot hold danmaku.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except LocalGuardError as error:
            raise _Failure(str(error)) from None
        except OSError as error:
            raise _Failure(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None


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


def desktop_main() -> None:
    """The program `localguard-desktop`, which has no console on Windows."""
    main(["desktop", *sys.argv[1:]], prog_name="localguard")
