"""The Linux tray icon, on a D-Bus of its own, with this test as the panel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.daemon import TIMEOUT_SECONDS, wait_for
from tests.support.desktop import Session, linux_only

jeepney = pytest.importorskip("jeepney")
blocking = pytest.importorskip("jeepney.io.blocking")
pytestmark = linux_only

WATCHER = "org.kde.StatusNotifierWatcher"


@pytest.fixture
def bus(tmp_path):
    if not shutil.which("dbus-daemon") and not os.environ.get("CI"):
        pytest.skip("dbus-daemon is not installed")
    with subprocess.Popen(["dbus-daemon", "--session", "--print-address"], stdout=subprocess.PIPE) as daemon:
        yield daemon.stdout.readline().decode().strip()
        daemon.terminate()


def await_icon(panel):
    panel.send(jeepney.message_bus.RequestName(WATCHER))
    while True:
        message = panel.receive(timeout=TIMEOUT_SECONDS)
        if message.header.fields.get(jeepney.HeaderFields.member) == "RegisterStatusNotifierItem":
            return message.body[0]


def test_the_icon_follows_the_panel_and_its_menu_opens_the_page_and_quits(bus, tmp_path):
    with Session(tmp_path / "viewer") as session, blocking.open_dbus_connection(bus) as panel:
        session.environment |= {"DBUS_SESSION_BUS_ADDRESS": bus, "LANG": "zh_CN.UTF-8"}
        daemon = session.start("localguard-desktop", "--background", "--port", session.port)
        name = await_icon(panel)
        panel.send(jeepney.message_bus.ReleaseName(WATCHER))
        assert await_icon(panel) == name

        def call(path, interface, *method):
            message = jeepney.new_method_call(jeepney.DBusAddress(path, name, interface), *method)
            return panel.send_and_get_reply(message, timeout=TIMEOUT_SECONDS).body

        item = ("s", ("org.kde.StatusNotifierItem",))
        (properties,) = call("/StatusNotifierItem", "org.freedesktop.DBus.Properties", "GetAll", *item)
        assert Path(properties["IconName"][1]).is_file()
        menu = (properties["Menu"][1], "com.canonical.dbusmenu")
        _, (_, _, lines) = call(*menu, "GetLayout", "iias", (0, -1, []))
        numbers = {line["label"][1].split()[-1]: number for _, (number, line, _) in lines}
        assert list(numbers) == ["正在运行", "状态页", "退出"]

        call(*menu, "Event", "isvu", (numbers["状态页"], "clicked", ("i", 0), 0))
        assert "/#link=" in wait_for(session.shown, "the page")[0]
        panel.send(
            jeepney.new_method_call(
                jeepney.DBusAddress(menu[0], name, menu[1]),
                "Event",
                "isvu",
                (numbers["退出"], "clicked", ("i", 0), 0),
            )
        )
        assert daemon.wait(TIMEOUT_SECONDS) == 0
        assert session.ask_host()["reason"] == "quit"


def test_other_commands_import_nothing_of_the_tray():
    script = "import sys, localguard.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"localguard.desktop.tray", "jeepney", "pystray"}.isdisjoint(modules)
