"""`tictac tournaments`, and `tictac end --tournament`."""

import json

from tests.cli.test_matches import database, nodes, postgres  # noqa: F401
from tests.tournaments.support import Evening


def test_an_operator_lists_and_ends_tournaments_on_any_node(cluster, nodes):  # noqa: F811
    a, b = nodes

    def run(*arguments):
        return cluster.run(*arguments, "--node", b.address)

    def listed(*flags):
        found = json.loads(run("tournaments", "--json", *flags).stdout)
        return [it["tournamentID"] for it in found["tournaments"]], found["total"]

    assert listed() == ([], 0)
    evening = Evening([a], 2, "format=swiss", "rounds=2", "private=yes", 'name="[red]Night"')
    evening.running()
    later = a.player("cy").ok("TRN", "new", "tictactoe", "format=knockout").match
    assert listed("--limit", 1) == ([later], 2)
    row = f"{evening.id} tictactoe swiss playing, private 1 of 2 2 olga [red]Night"
    assert run("tournaments").stdout.splitlines()[2].split() == row.split()

    assert run("end", "--tournament", evening.id.upper()).returncode == 0
    assert evening.players["ana"].update("tournamentFinished")["ending"] == "ended"
    assert listed() == ([later], 1)
    for tournament, sentence in (evening.id, "is over"), ("nope", "There is no tournament nope"):
        done = run("end", "--tournament", tournament)
        assert done.returncode == 1 and sentence in done.stderr
