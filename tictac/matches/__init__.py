"""Matches: their seats, clocks, rounds and audience."""
