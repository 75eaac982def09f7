"""Scotland Yard, as a tictac game."""
