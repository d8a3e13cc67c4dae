"""The detectors. `base.py` has their one shape, and `registry.py` lists them in order."""
