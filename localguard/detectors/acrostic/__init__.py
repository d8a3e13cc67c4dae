"""Finds poems in a text, and reads the messages that they hide."""
