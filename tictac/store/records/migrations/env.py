"""Alembic runs this file to migrate the connection that schema.py gives it."""

from alembic import context

from tictac.store.records.schema import FORMAT_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=FORMAT_TABLE)
context.run_migrations()
