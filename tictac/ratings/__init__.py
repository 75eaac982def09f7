"""Turns the results of matches into ratings, leaderboards and profiles."""
