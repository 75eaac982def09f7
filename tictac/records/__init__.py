"""Brings each request to the records, on whichever node they are."""
