"""Measures the shipped product: quality, speed and memory."""
