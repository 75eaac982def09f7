"""The verb table, and one file of parsers and handlers for each topic."""
