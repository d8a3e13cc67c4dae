"""The viewer's own rules: what they are, where they are kept, and how they match."""
