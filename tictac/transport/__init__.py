"""Accepts client sockets, within the limits."""
