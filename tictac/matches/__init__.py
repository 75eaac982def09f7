"""Runs this node's matches: their actors, audiences, journal and lobby."""
