"""A command that takes a seat may arrive after its player has logged in again."""

import pytest
from msgspec.structs import replace

from tictac.cluster.messages import Call, Spawn
from tictac.protocol.commands import Accept, New


@pytest.mark.parametrize("creates", [True, False])
def test_the_later_login_is_sent_the_match(embed, creates):
    node = embed()
    ana, parts = node.player("ana"), node.node.parts
    command = New("tictactoe") if creates else Accept(node.player("bob").ok("NEW").match)
    login = parts.sessions.logins["ana"]
    earlier = replace(login, conn=login.conn + 1000, stamp=login.stamp - 1)
    node.call(parts.router.route, Spawn(Call(earlier, 1, command)))
    assert ana.update("stateChanged")["players"] == ("ana" if creates else "bob,ana")
