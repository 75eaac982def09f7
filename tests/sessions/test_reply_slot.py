"""Which commands a psocket reports as `unknown_outcome` when it gives up on them."""

import pytest

from tictac.commands.table import VERBS
from tictac.protocol.club import tournaments as cmd
from tictac.protocol.commands import New
from tictac.sessions.reply_slot import ReplySlot


@pytest.mark.parametrize(
    ("command", "may_take_effect"),
    [
        (cmd.NewTournament("chess", cmd.TournamentRules(New("chess"), "swiss")), True),
        (cmd.JoinTournament("t"), True),
        (cmd.LeaveTournament("t"), True),
        (cmd.StartTournament("t"), True),
        (cmd.RemoveEntrant("t"), True),
        (cmd.CorrectResult("t"), True),
        (cmd.EndTournament("t"), True),
        (cmd.ReportFault("t"), True),
        (cmd.ShowTournament("t"), False),
        (cmd.ExportTournament("t"), False),
    ],
)
def test_a_change_to_a_tournament_may_outlast_its_deadline(command, may_take_effect):
    slot = ReplySlot(1, "1", VERBS[type(command)], command, 0)
    assert slot.may_take_effect == may_take_effect
