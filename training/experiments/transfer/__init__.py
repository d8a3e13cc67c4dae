"""Offensiveness learned in one language and tested in others (Shi et al. 2022)."""
