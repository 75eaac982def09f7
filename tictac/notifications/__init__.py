"""Tells members who are not connected of their turns in slow matches, and of challenges."""
