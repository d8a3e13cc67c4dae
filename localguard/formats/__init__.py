"""One reader and writer for each file format. `base.py` is their interface, and `source.py` lists them."""
