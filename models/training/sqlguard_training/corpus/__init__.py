"""Builds training, validation and test case files from written cases and public data."""
