"""What an operator sets: settings, limits, addresses, the cookie and TLS."""
