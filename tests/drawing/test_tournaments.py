"""A tournament's tables, as telnet gets them."""

import re

import pytest
from rich.cells import cell_len

from tests.tournaments.support import Evening, Rehearsal
from tictac.cluster.messages import Caller
from tictac.commands.tournament_parser import FORMS
from tictac.protocol.club import tournaments as cmd
from tictac.tournaments import replies
from tictac.tournaments.standings import standings

ROUND_ROBIN = """\
o's tournament: game, Round robin
Round 3 of 3, with 4 entrants.

Standings
  #  Name  Points  Won  Drawn  Lost  Buch.   S-B
  1  p0         2    2      0     0    1.5   1.5
> 2  p1         1    1      0     1    2.5   0.5
  3  p3         ½    0      1     1    2.5  0.25
  4  p2         ½    0      1     1    1.5  0.25
Ties go by Buchholz, then Sonneborn-Berger.

Crosstable
        1  2  3  4
  1 p0  x  1  1  *
> 2 p1  0  x  *  1
  3 p3  0  *  x  ½
  4 p2  *  0  ½  x
Each row's points against each column. * is being played.

Round 3
  No.  Players  Result   Match
>   5  p1 v p3  playing  m5
    6  p2 v p0  playing  m6

Your match is under way.
OBS 1 m5        shows your match
TRN 1 leave t   withdraws you"""
SWISS = """\
Round by round
          R1   R2   R3
  1  p0   +4   +2   *3
  2  p2   =3   -1  bye
> 3  p1   =2   +5   *1
  4  p4   -1  bye   *5
  5  p3  bye   -3   *4"""
BRACKET = """\
Bracket
 Round 1        Semi-finals    Final          Winner
 p2 ──────────┐
              ├ p2 1 ────────┐
 (bye) ───────┘              │
                             ├ p2 0 ────────┐
 p5 ½½ ───────┐              │              │
              ├ p5 0 ────────┘              │
 p4 ½½ ───────┘                             │
                                            ├ p0
 p0 ──────────┐                             │
              ├ p0 1 ────────┐              │
 (bye) ───────┘              │              │
                             ├ p0 1 ────────┘
 p1 ½1 ───────┐              │
              ├ p1 0 ────────┘
 p3 ½0 ───────┘"""


def drawn(rehearsal, viewer="p1", top=None):
    state, caller = rehearsal.state, Caller("a", 0, "board", viewer, viewer)
    reply = replies.tournament(state, standings(state), caller, cmd.ShowTournament("t", top=top), 1)
    lines = reply.split("\r\n")[1:]
    assert max(map(cell_len, lines)) < 80
    return "\n".join(it[2:] for it in lines)


def play(rehearsal, batches, draws=()):
    """The lowest entry wins, except in the pairings with the numbers `draws`."""
    for _ in range(batches):
        for it in rehearsal.seat():
            rehearsal.end(it, () if it.number in draws else [min(it.seated)])
    rehearsal.seat()
    return rehearsal


def test_a_round_robin_has_standings_a_grid_and_its_round():
    assert drawn(play(Rehearsal(4, "roundrobin").start(), 2, draws=[1])) == ROUND_ROBIN


def test_a_swiss_has_a_column_for_each_round():
    assert SWISS in drawn(play(Rehearsal(5, "swiss").start(), 2, draws=[1]))


def test_a_bracket_shows_byes_replays_and_a_tie_that_the_seeds_break():
    knockout = play(Rehearsal(6, "knockout", replays=1).start(), 9, draws=[2, 4, 5])
    assert BRACKET in drawn(knockout)


def test_a_large_knockout_gets_its_bracket_in_its_last_four_rounds():
    knockout = play(Rehearsal(40, "knockout").start(), 1)
    assert "Round by round" in drawn(knockout)
    assert "Bracket, from round 3" in drawn(play(knockout, 1))
    assert re.search(r"├ p0\n", drawn(play(knockout, 4)))


def test_a_long_tournament_shows_its_current_round_and_the_viewers_rows():
    league = play(Rehearsal(60, "roundrobin").start(), 50)
    assert len(league.state.pairings) > replies.MOST_DRAWN
    text = drawn(league, "p59")
    assert len(text.splitlines()) < 90
    assert re.search(r"R50 +R51\n", text)
    assert len(re.findall(r"^> .*p59", text, re.MULTILINE)) == 3
    assert "and 39 more" in text
    assert drawn(league, top=200).count(" playing ") == 30


@pytest.mark.parametrize("seats", [2, 5])
@pytest.mark.parametrize("kind", ["roundrobin", "swiss", "knockout"])
def test_wide_names_and_large_tables_fit(kind, seats):
    rehearsal = Rehearsal(0, kind, seats, name="棋" * 60)
    for letter in "一二三四五六七八九十":
        assert rehearsal.order(cmd.JoinTournament, letter * 24) is None
    assert "十" * 24 in drawn(rehearsal)
    assert "一一一" in drawn(play(rehearsal.start(), 2, draws=[2]))
    assert "Finished" in drawn(play(rehearsal, 99))


def test_each_viewer_is_told_what_they_can_do():
    def commands(viewer):
        return re.findall(r"^(?:TRN 1 (\w+) t|OBS)", drawn(rehearsal, viewer), re.MULTILINE)

    rehearsal = Rehearsal(2, "swiss")
    assert [commands(it) for it in ("o", "p1", "x")] == [["join", "start"], ["leave"], ["join"]]
    rehearsal.order(cmd.EndTournament)
    assert "cancelled before it began" in drawn(rehearsal)
    assert commands("o") == commands("p1") == []


def test_a_newcomer_on_telnet_is_led_through_a_tournament(embed):
    def read(player, line):
        """The reply, with its drawing and the updates that came before the next reply."""
        first = len(player.heard)
        player.say(line)
        player.ok("PNG")
        return "\n".join(it.text for it in player.heard[first:])

    def in_board_mode(node, name):
        player = node.player(name)
        player.ok("MOD", "board")
        return player

    evening = Evening([embed()], 3, "format=swiss", "rounds=1", start=False, player=in_board_mode)
    ana = evening.players["ana"]
    assert "id is any word. Try: TRN 1 list" in read(ana, "TRN list")
    assert "id is any word" in read(ana, f"TRN join {evening.id}")
    assert all(f"# TRN id {it} " in read(ana, "HLP 1 TRN") for it in FORMS)
    assert f"# > {evening.id}  olga's tournament  tictactoe  Swiss" in read(ana, "TRN 1 list")
    evening.order("start")
    (match,) = evening.running()
    for name, player in evening.players.items():
        player.update("paired" if name in match["players"] else "bye")
        assert re.match("# (Your match of|You have no opponent in) round 1", player.read().text)
    evening.order("remove", match["players"][0])
    loser = evening.players[match["players"][0]]
    loser.update("removed")
    assert loser.read().text.startswith("# The organiser has removed you")
    loser.update("tournamentFinished")
    assert f"TRN 1 show {evening.id}" in loser.read().text
    assert "share first place" in read(ana, f"TRN 1 show {evening.id}")
