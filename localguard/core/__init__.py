"""What every other package speaks of: items, findings, verdicts, settings and the policy."""
