"""Repeats the published experiments behind each method, and keeps their results as data."""
