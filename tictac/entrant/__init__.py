"""Plays a user's bot or engine in a tournament, for `tictac bot` and for the arena's own bots.

Each is an ordinary client: a BotPlayer, which gets its moves from a BotProcess.
"""
