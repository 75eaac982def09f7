from tests.matches.alone import ANA, BOB, GRACE, virtually
from tests.matches.timed import TimedMatch
from tests.support.transcripts import at_tictactoe
from tictac.cluster.messages import Detach


def test_the_others_hear_of_a_drop_and_a_return_and_so_does_a_latecomer(embed):
    talk = at_tictactoe(embed(), "cy")
    talk.drop("bob")
    talk.expect("""
        ana< UPD u2 $m event=presence from=bob here=no left=120
        cy> OBS 1 $m
        cy< OK 1 $m …
        cy< UPD u1 $m event=presence from=bob here=no left=…
        bob> CON bob token=$bob_token
        bob< OK bob …
        bob< UPD u1 $m event=stateChanged …
        ana< UPD u3 $m event=presence from=bob here=yes
        cy< UPD u2 $m event=presence from=bob here=yes
    """)


@virtually
async def test_a_state_shows_how_long_an_absent_player_has():
    match = TimedMatch()
    await match.new("tictactoe", "bob")
    match.node.hang_up(BOB)
    await match.wait(20)
    assert (await match.play(1))["away"] == {BOB.player: GRACE - 20}
    assert "away" not in await match.play(2)


@virtually
async def test_a_new_connection_or_a_restart_is_no_drop_unless_the_player_stays_away():
    match = TimedMatch()
    await match.new("tictactoe", "bob")
    match.node.registry.pass_on(Detach(match.id, ANA.conn, replaced=True))
    await match.wait(1)
    await match.look()
    await match.wait(10)
    await match.restart(down_for=1)
    assert "away" not in await match.say("bob", "OBS")
    assert match.events("bob") == []
    await match.wait(6)
    assert match.events("bob") == ["presence"]
