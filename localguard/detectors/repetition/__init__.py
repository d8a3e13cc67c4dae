"""What follows from the lines around a line: floods, covered subtitles and crowds."""
