"""What the viewer has saved: the database, backups and tokens."""
