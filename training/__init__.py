"""Builds and measures the models. Needs the `training` extra; the installed package never imports it."""

import localguard  # noqa: F401  (switches off ONNX Runtime's telemetry before anything imports it)
