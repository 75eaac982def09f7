"""Tournaments in `tictac play`: their list, their screen, and going from match to match."""
