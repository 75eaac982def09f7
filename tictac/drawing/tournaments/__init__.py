"""Draws a tournament in characters. Telnet and the terminal show the same lines."""
