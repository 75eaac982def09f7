"""Slow matches that nobody attends: putting them to sleep in the store, and waking them."""
