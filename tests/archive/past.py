"""Helpers for the tests of the archive."""

from tests.support.club import start_match, win_at_tictactoe
from tests.support.players import eventually
from tictac.archive.requests import ReadLogPiece


def in_json(player):
    player.ok("MOD", "json")
    return player


def start_private(first, second, *options):
    made = first.ok("NEW", *options, "private=yes")
    second.ok("ACC", made.match, f"code={made['code']}")
    return made.match, made["code"]


def play(club, winner, loser, *options, private=False):
    """Play tic-tac-toe, and give the match's id once it is in the archive."""
    start = (lambda *it: start_private(*it)[0]) if private else start_match
    match = start(winner, loser, *options)
    win_at_tictactoe(winner, loser, match)
    return await_archived(club, match)


def await_archived(club, match):
    eventually(lambda: club.run(ReadLogPiece(match, None)))
    return match


def await_pruned(club, match, *players):
    """Have the players see the result, and wait until no node's store has the match."""

    def is_pruned():
        for player in players:
            player.ok("PNG")
        return not any(it.run(it.node.parts.store.read(match)) for it in club.nodes.values())

    eventually(is_pruned)


def listed(player, *options):
    """The ids on ARC's page, which must be the only one. The player must be in JSON mode."""
    page = player.ok("ARC", *options).fields
    assert page["total"] == len(page["matches"])
    return [it["instanceID"] for it in page["matches"]]
