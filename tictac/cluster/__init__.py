"""Talks to other nodes: links, messages, placement and finding a match."""
