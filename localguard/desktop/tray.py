"""The tray icon. It sleeps until it is clicked, and the daemon goes on where there is no tray."""

import logging
import sys
import threading
from collections.abc import Callable

from localguard import __version__
from localguard.desktop.words import system_phrases
from localguard.system.programs import icon_file

Action = Callable[[], object]
# A line without an action only informs. The first action is also that of a click on the icon.
Menu = list[tuple[str, Action | None]]


def serve_with_tray(serve: Action, show_page: Action, quit_daemon: Action) -> None:
    say = system_phrases()
    status = say["running"].format(version=__version__)
    menu: Menu = [(status, None), (say["page"], show_page), (say["quit"], quit_daemon)]
    if sys.platform == "linux":
        threading.Thread(target=_optional, args=[lambda: _show_on_dbus(menu)], daemon=True).start()
        serve()
    else:
        # macOS draws only from the main thread.
        server = threading.Thread(target=serve, daemon=True)
        server.start()
        _optional(lambda: _show_with_pystray(menu, until=server.join))
        server.join()


def _optional(show: Action) -> None:
    try:
        show()
    except Exception as error:  # Each system fails in its own way, and filtering needs none of them.
        logging.warning("No tray icon: %r", error)


def _show_on_dbus(menu: Menu) -> None:
    from localguard.desktop.status_notifier import StatusNotifier

    StatusNotifier(icon_file(), menu).run()


def _show_with_pystray(menu: Menu, until: Action) -> None:
    import pystray
    from PIL import Image

    def item(label: str, action: Action | None) -> pystray.MenuItem:
        click = action and (lambda: action())
        return pystray.MenuItem(label, click, enabled=bool(action), default=action is menu[1][1])

    def stay(icon: pystray.Icon) -> None:
        icon.visible = True
        until()
        icon.stop()

    items = [item(*line) for line in menu]
    pystray.Icon("LocalGuard", Image.open(icon_file()), menu[0][0], items).run(stay)
