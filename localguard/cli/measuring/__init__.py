"""Measures a daemon of its own, through HTTP, as the extension meets it."""
