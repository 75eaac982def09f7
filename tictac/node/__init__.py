"""Builds a node, connects its parts, and starts, drains and stops it."""
