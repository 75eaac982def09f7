"""Where matches are kept: one interface, several back ends."""
