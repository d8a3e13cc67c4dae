"""Best-Worst Scaling: degrees from comparisons, as in Ruddit (Hada et al. 2021)."""
