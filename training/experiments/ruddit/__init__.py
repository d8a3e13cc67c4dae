"""Degrees of offensiveness (Hada et al. 2021)."""
