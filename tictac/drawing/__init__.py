"""Draws views in characters, for telnet and for the terminal. No I/O."""
