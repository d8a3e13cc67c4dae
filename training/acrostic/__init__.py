"""Trains the BiLSTM-CRF that reads acrostics."""
