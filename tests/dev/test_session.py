"""Playing, stepping, setting up and seating bots."""

from tests.dev.games import FREE, PEBBLES, ROUNDS, when_taking
from tests.support.examples import EXAMPLES


async def test_moves_can_be_stepped_through_and_played_otherwise(develop):
    author = await develop(PEBBLES)
    assert [seat["name"] for seat in author.scene["seats"]] == ["ana", "bob", ""]
    await author.play("ana take 3", "bob take 3", "ana TAKE 3")
    assert [seat["notices"] for seat in author.scene["seats"]] == [["Only one is left."], [], []]
    assert author.scene["state"] == [["State(left=1, turn=1, players=2)", True]]

    await author.send("goTo", position=1)
    assert (author.caption, author.scene["turn"]) == ("7 left", ["bob"])
    assert await author.attempt("ana", "take 1") == "It is bob's turn."
    assert "You can play: take 1" in await author.attempt("bob", "take 9")
    await author.play("bob take 3")
    assert (author.scene["position"], len(author.snapshot["steps"])) == (2, 3)
    await author.play("ana take 1")
    assert [step["move"] for step in author.snapshot["steps"]] == ["take 3", "take 3", "take 1"]
    await author.send("goTo", position=99)
    assert author.caption == "3 left"
    assert "not a command" in await author.send("goTo", position=-1)


async def test_a_match_is_set_up_unless_the_game_refuses(develop):
    author = await develop(PEBBLES)
    await author.play("ana take 1")
    refusal = await author.send("open", opening={"options": {"heap": "99"}})
    assert (refusal, author.caption) == ("heap is a number from 1 to 50.", "9 left")
    await author.send("open", opening={"players": 3, "options": {"heap": "4"}})
    assert (author.caption, len(author.scene["seats"])) == ("4 left", 4)


async def test_the_seed_fixes_the_deal_and_roles_can_be_chosen(develop):
    author = await develop((EXAMPLES / "lanterns.py").read_text("utf-8"), "lanterns.py")
    first = author.scene["state"]
    await author.send("open", opening={"seed": 1})
    assert author.scene["state"] != first
    await author.send("open", opening={"seed": 0})
    assert author.scene["state"] == first
    role = list(author.scene["game"]["roles"])[-1]
    await author.send("open", opening={"roles": {"ana": role}})
    assert author.scene["seats"][0]["state"]["playerRoles"]["ana"] == role


async def test_sealed_rounds_close_on_the_last_move_or_on_time(develop):
    author = await develop(ROUNDS)
    await author.play("bob take 2")
    assert (author.caption, author.scene["turn"]) == ("10 left", ["ana"])
    await author.play("ana take 1", "ana take 3")
    await author.send("step", step={"kind": "timeOut"})
    assert (author.caption, author.scene["turn"]) == ("4 left", ["ana", "bob"])


async def test_in_a_free_game_anybody_moves_and_may_join_late(develop):
    author = await develop(FREE)
    await author.send("step", step={"kind": "join", "name": "cy"})
    await author.play("cy take 1", "cy take 1", "ana take 1")
    assert author.caption == "7 left"
    assert "Every seat" in await author.send("step", step={"kind": "join", "name": "dee"})


async def test_bots_play_their_seats_and_wait_while_an_earlier_step_is_shown(develop):
    author = await develop(PEBBLES.replace("max_seats", "open_information = True\n    max_seats"))
    await author.send("open", opening={"options": {"heap": "4"}})
    await author.play("ana take 1")
    await author.send("goTo", position=0)
    await author.send("bot", name="ana", level="random")
    await author.send("bot", name="bob", level="strong")
    assert len(author.snapshot["steps"]) == 1
    await author.send("goTo", position=1)
    await author.until(lambda: not author.scene["turn"])
    assert [step["move"] for step in author.snapshot["steps"]] == ["take 1", "take 3"]


async def test_a_bot_that_has_no_move_says_so_and_one_that_crashes_leaves_its_move(develop):
    author = await develop(PEBBLES.replace("(1, 2, 3)", "()"))
    await author.send("bot", name="ana", level="random")
    await author.until(lambda: author.snapshot["paused"])
    assert "No move was found for ana" in author.snapshot["notes"][0]
    await author.save(when_taking(2, "1 / 0").replace("(1, 2, 3)", "(2,)"))
    await author.send("pause", paused=False)
    await author.until(lambda: author.problem)
    assert (author.problem["step"], author.snapshot["steps"][0]["move"]) == (0, "take 2")
