"""Normalisation, spans and scripts."""
