"""Tournaments, for people and bots.

One node, the director, runs them all. It has each in memory as a TournamentState, changes that with
the pure functions of orders.py, results.py and rounds.py, and commits the changes to the records
before anybody hears of them. Any node hosts their matches.
"""
