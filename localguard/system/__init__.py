"""LocalGuard's place in the operating system: folders, autostart and the native host's registration."""
