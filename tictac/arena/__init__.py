"""`tictac arena`: the organiser of a tournament between bots. The server runs the tournament."""
