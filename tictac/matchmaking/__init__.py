"""Brings players together: quick match and rematch."""
