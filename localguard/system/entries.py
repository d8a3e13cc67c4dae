"""The two kinds of place where a system keeps what programs tell it: a file, or a value in the registry."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from localguard.storage.files import write_atomically


@dataclass
class FileEntry:
    path: Path

    def read(self) -> str | None:
        try:
            return self.path.read_text("utf-8", "surrogateescape")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def write(self, text: str) -> None:
        if text != self.read():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, text.encode("utf-8", "surrogateescape"))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


if sys.platform == "win32":
    import winreg

    @dataclass
    class RegistryEntry:
        """Under HKEY_CURRENT_USER. Without a name it is the key's own value, and the key goes with it."""

        key: str
        name: str = ""

        def read(self) -> str | None:
            try:
                with winreg.OpenKey(winreg.HKEY_CURRENT_USER, self.key) as key:
                    return str(winreg.QueryValueEx(key, self.name)[0])
            except FileNotFoundError:
                return None

        def write(self, text: str) -> None:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self.key) as key:
                winreg.SetValueEx(key, self.name, 0, winreg.REG_SZ, text)

        def remove(self) -> None:
            with suppress(FileNotFoundError):
                if not self.name:
                    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, self.key)
                    return
                with winreg.OpenKey(winreg.HKEY_CURRENT_USER, self.key, access=winreg.KEY_SET_VALUE) as key:
                    winreg.DeleteValue(key, self.name)
