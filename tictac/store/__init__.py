"""Storage for match logs: the Store interface, and back ends for memory, SQLite and PostgreSQL."""
