"""Each detector takes a batch and gives its findings, by the place of the line in the batch."""
