"""Bots that the server seats, and the processes in which they think."""
