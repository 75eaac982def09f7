"""What the state carries of a view's terrain, panels and names."""

import json
from dataclasses import dataclass

from msgspec.structs import replace

from tests.matches.alone import ANA, BOB, LoneMatches, virtually
from tictac import Action, Board, Game, Notice, Refusal, Score, Table, Text, View, name_of
from tictac.protocol.commands import Accept, Observe, Play

ANA, BOB = replace(ANA, mode="json"), replace(BOB, mode="json")


@dataclass(frozen=True)
class Field:
    ground: str = ".."
    log: tuple[str, ...] = ()


class Digging(Game[Field, str]):
    name = "digging"

    def setup(self, setup):
        return Field()

    def legal_moves(self, state, seat):
        yield Action("dig", f"Dig under {name_of(1 - seat)}")
        yield Action("fill")
        yield Action("say {text}", blanks={"text": Text()})

    def play(self, state, seat, move):
        if move == "say no":
            return Refusal(f"{name_of(1 - seat)} would mind.")
        ground = {"dig": "o.", "fill": ".."}.get(move, state.ground)
        return Field(ground, (*state.log, f"{name_of(seat)}: {move}"))

    def notices(self, before, after):
        return [Notice(1, f"{name_of(0)} digs.")] if after.ground > before.ground else []

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View(
            board=Board(2, 1, terrain=[state.ground]),
            caption=f"{name_of(0)} against {name_of(1)}",
            scores=[Score("Holes", state.ground.count("o"), 0)],
            tables=[Table("Owners", ["Who"], [[name_of(1)]])],
            log=state.log,
        )


async def digging():
    matches = LoneMatches(Digging())
    await matches.new("digging")
    await matches.call(BOB, Accept(matches.id))
    return matches


async def bob_sees(matches, move):
    return json.loads((await matches.call(ANA, Play(matches.id, move)))[BOB.conn][0])


@virtually
async def test_terrain_is_left_out_until_it_changes_and_is_then_always_sent():
    matches = await digging()
    moves = ("say hi", "dig", "say hi", "fill")
    sent = [(await bob_sees(matches, move))["board"].get("terrain") for move in moves]
    assert sent == [None, ["o."], ["o."], [".."]]


@virtually
async def test_names_are_written_into_captions_tables_logs_actions_and_notices():
    matches = await digging()
    state, notice = map(json.loads, (await matches.call(ANA, Play(matches.id, "dig")))[BOB.conn])
    assert state["caption"] == "ana against bob"
    assert state["tables"] == [{"name": "Owners", "columns": ["Who"], "rows": [["bob"]]}]
    assert state["scores"] == [{"label": "Holes", "value": 1, "seat": 0}]
    assert state["log"] == ["ana: dig"]
    assert state["actions"][0]["label"] == "Dig under ana"
    assert notice["text"] == "ana digs."


@virtually
async def test_an_empty_seat_is_called_by_its_number():
    state = json.loads(await LoneMatches(Digging()).new("digging", ANA))
    assert state["caption"] == "ana against Player 2"


@virtually
async def test_somebody_who_arrives_gets_the_last_fifty_lines_of_the_log():
    matches = await digging()
    for number in range(60):
        await matches.call(ANA, Play(matches.id, f"say {number}"))
    late = replace(BOB, conn=9, player="cy-id", name="cy")
    state = json.loads((await matches.call(late, Observe(matches.id)))[9][0])
    assert state["log"] == [f"ana: say {number}" for number in range(10, 60)]


def test_blanks_over_a_socket(embed):
    node = embed(Digging())
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "digging").match
    bob.ok("MOD", "json")
    assert bob.ok("ACC", match)["actions"][2]["blanks"] == {"text": {"kind": "text"}}

    assert ana.ask("PLA", match, "say", "no").text.endswith("illegal_move bob would mind.")
    assert "illegal_move For text, give some text." in ana.ask("PLA", match, "say").text
    ana.ok("PLA", match, "SAY", "resign")
    assert bob.ok("PLA", match, '{"play": "say key=x 2"}')["log"] == [
        "ana: say resign",
        "bob: say key=x 2",
    ]
