"""Builds and measures the models. Needs the `training` extra; the installed package never imports it."""
