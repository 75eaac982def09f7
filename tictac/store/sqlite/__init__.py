"""A file of its own for each node."""
