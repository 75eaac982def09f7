"""The load behind `tictac bench`: pairs of players who play tic-tac-toe at a steady pace."""
