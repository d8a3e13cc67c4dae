"""The daemon: routes, guards, pairing and the status page."""
