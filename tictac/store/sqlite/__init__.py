"""The SQLite store, in which each node has a file of its own."""
