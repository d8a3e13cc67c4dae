"""Trains the multilingual offensiveness model: an mBERT teacher and its small student."""
