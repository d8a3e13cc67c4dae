"""The second stage: a transformer for the lines that the first cannot settle."""
