"""Contests between bots. They reach the server as any other client does."""
