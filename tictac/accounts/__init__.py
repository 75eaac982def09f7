"""Accounts: names that last, with passwords, devices, and the checking of every login."""
