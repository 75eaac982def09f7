"""`python -m tictac` is the `tictac` command."""

from tictac.cli import main

main()
