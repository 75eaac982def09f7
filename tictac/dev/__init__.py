"""`tictac dev`: one game, on one page with every seat, for the game's author.

The server holds only the match's opening and its steps. The author's code runs in a worker process,
which plays those steps at a FakeTable, and is replaced whenever a file is saved.
"""
