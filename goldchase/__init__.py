"""GoldChase, as a tictac game."""
