"""Reads, makes and splits training data."""
