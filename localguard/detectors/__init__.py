"""The detectors. `flood`, `cover` and `crowd` compare a stream's lines; the rest judge each text alone."""
