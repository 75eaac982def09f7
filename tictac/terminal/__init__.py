"""`tictac play`: a lobby and every game, in the terminal."""
