"""What the four models' training shares: the loop, losses, export, thresholds and cards."""
