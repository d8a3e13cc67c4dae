"""A Linux tray icon: a StatusNotifierItem and its menu, on the session's D-Bus.

pystray needs GTK for a menu there, which would double the bundle's libraries.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from jeepney import (
    DBusAddress,
    HeaderFields,
    MatchRule,
    Message,
    MessageFlag,
    MessageType,
    message_bus,
    new_error,
    new_method_call,
    new_method_return,
)
from jeepney.io.blocking import open_dbus_connection

_WATCHER = "org.kde.StatusNotifierWatcher"
_MENU_PATH = "/MenuBar"
_ROOT = 0

# A D-Bus signature with its value, or with its values in a reply.
_Typed = tuple[str, Any]


class StatusNotifier:
    def __init__(self, icon: Path, menu: Sequence[tuple[str, Callable[[], object] | None]]) -> None:
        self._actions = {number: action for number, (_, action) in enumerate(menu, 1) if action}
        self._lines: dict[int, dict[str, _Typed]] = {_ROOT: {"children-display": ("s", "submenu")}}
        for number, (label, action) in enumerate(menu, 1):
            self._lines[number] = {"label": ("s", label), "enabled": ("b", bool(action))}
        self._properties: dict[str, dict[str, _Typed]] = {
            "/StatusNotifierItem": {
                "Category": ("s", "ApplicationStatus"),
                "Id": ("s", "localguard"),
                "Title": ("s", "LocalGuard"),
                "Status": ("s", "Active"),
                "IconName": ("s", str(icon)),
                "ToolTip": ("(sa(iiay)ss)", ("", [], menu[0][0], "")),
                "ItemIsMenu": ("b", False),
                "Menu": ("o", _MENU_PATH),
            },
            _MENU_PATH: {"Version": ("u", 3), "Status": ("s", "normal"), "TextDirection": ("s", "ltr")},
        }

    def run(self) -> None:
        with open_dbus_connection() as bus:
            # At login the panel may come up after us, and it may restart.
            new_panel = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
            new_panel.add_arg_condition(0, _WATCHER)
            bus.send(message_bus.AddMatch(new_panel))
            watcher = DBusAddress("/StatusNotifierWatcher", _WATCHER, _WATCHER)
            hello = new_method_call(watcher, "RegisterStatusNotifierItem", "s", (bus.unique_name,))
            hello.header.flags |= MessageFlag.no_auto_start
            bus.send(hello)
            while True:
                message = bus.receive()
                if message.header.message_type == MessageType.method_call:
                    bus.send(self._reply(message))
                elif new_panel.matches(message):
                    bus.send(hello)

    def _reply(self, call: Message) -> Message:
        fields = call.header.fields
        try:
            signature, values = self._answer(
                fields[HeaderFields.path], fields[HeaderFields.member], call.body
            )
        except LookupError:
            return new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
        return new_method_return(call, signature or None, values)

    def _answer(self, path: str, method: str, arguments: tuple[Any, ...]) -> _Typed:
        call: list[Any] = [method, *arguments]
        match call:
            case "GetAll", _:
                return "a{sv}", (self._properties[path],)
            case "Get", _, name:
                return "v", (self._properties[path][name],)
            case "Activate", *_:
                next(iter(self._actions.values()))()
                return "", ()
            case "GetLayout", parent, *_:
                return "u(ia{sv}av)", (1, self._layout(parent))
            case "GetGroupProperties", numbers, _:
                return "a(ia{sv})", ([(number, self._lines[number]) for number in numbers or self._lines],)
            case "GetProperty", number, name:
                return "v", (self._lines[number][name],)
            case "AboutToShow", _:
                return "b", (False,)
            case "AboutToShowGroup", _:
                return "aiai", ([], [])
            case "Event", *event:
                self._handle([event])
                return "", ()
            case "EventGroup", events:
                self._handle(events)
                return "ai", ([],)
        raise LookupError(method)

    def _layout(self, number: int) -> tuple[int, dict[str, _Typed], list[_Typed]]:
        children = [line for line in self._lines if line != _ROOT] if number == _ROOT else []
        return number, self._lines[number], [("(ia{sv}av)", self._layout(child)) for child in children]

    def _handle(self, events: Sequence[Sequence[Any]]) -> None:
        for number, kind, *_ in events:
            if kind == "clicked":
                self._actions[number]()
