"""Runs ONNX models: sessions, devices, tokenizers and the worker pool."""
