"""One database for all nodes, which decides who owns each match."""
