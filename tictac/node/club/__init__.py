"""Connects the features that use the records."""
