"""LocalGuard without a terminal: start at login, the browsers' native host, and the tray icon."""
