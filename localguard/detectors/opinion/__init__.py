"""Reads who thinks what of whom in a text."""
