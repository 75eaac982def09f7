"""The checks that need to see more than a client does. chaos/checker.py has the others."""
