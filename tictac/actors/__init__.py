"""Pykka on the event loop: mailboxes, alarms and supervision."""
