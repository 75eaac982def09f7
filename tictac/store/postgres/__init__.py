"""The PostgreSQL store: one database for all nodes, which also decides who owns each match."""
