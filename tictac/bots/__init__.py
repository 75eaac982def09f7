"""Finds moves for the bots that the server seats, in child processes."""
