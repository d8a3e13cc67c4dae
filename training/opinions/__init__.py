"""Structured sentiment: an XLM-R graph parser, and its small student."""
