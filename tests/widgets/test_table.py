import pytest
from msgspec.structs import replace

from tests.widgets.support import BASE, click_on, sees, showing, shown
from tictac import Action, Board, Card, Piece, Pos, Tile, Zone
from tictac.client import Clock
from tictac.widgets import result

CHESS = replace(
    BASE,
    board=Board(4, 4, "checkered"),
    pieces={"k": Piece("k", Pos(0, 3), "K", 0), "p": Piece("p", Pos(2, 1), "W", 0)},
    actions=[
        Action("Kb1", to=Pos(1, 3), origin=Pos(0, 3)),
        Action("c4=Q", to=Pos(2, 0), origin=Pos(2, 1)),
        Action("c4=N", to=Pos(2, 0), origin=Pos(2, 1)),
    ],
)
CARDS = replace(
    BASE,
    zones=[
        Zone("deck", [Card()] * 30),
        Zone("hand", [Card("7♥", "#cc0000", "7h"), Card("K♠", id="ks")], 0),
        Zone("hand", [Card(), Card()], 1),
    ],
    actions=[Action("play 7h", piece="7h"), Action("pass", "Pass the turn", keys=["p"])],
)


async def test_a_piece_is_picked_and_then_its_target_and_a_list_settles_doubt():
    async with showing(CHESS) as (app, pilot):
        board = app.table.board
        for cell in [(1, 3), (2, 1), (1, 3), (0, 3), (1, 3)]:
            await pilot.click(board, board.offset_of(cell))
        assert app.played == ["Kb1"]

        await pilot.press("up", "enter", "up", "enter")
        await sees(app, "c4=N")
        await pilot.press("down", "enter")
        assert app.played == ["Kb1", "c4=N"]
        assert board.has_focus


async def test_cards_are_played_by_mouse_key_and_list():
    async with showing(CARDS) as (app, pilot):
        for text in ("30 cards", "Your hand", "bob's hand", "Pass the turn"):
            await sees(app, text)
        await click_on(pilot, "K♠")
        await click_on(pilot, "7♥")
        await pilot.press("p", "enter")
        assert app.played == ["play 7h", "pass", "play 7h"]


async def test_a_large_map_follows_ones_own_piece_and_arrows_steer():
    board = Board(150, 90, "plain", terrain=["." * 150] * 90, tiles={".": Tile(" ")})
    state = replace(BASE, board=board, actions=[Action("west", to=Pos(0, 0), keys=["left"])])
    async with showing(state) as (app, pilot):
        for x, y in [(149, 89), (0, 45), (75, 0)]:
            app.show(replace(state, pieces={"me": Piece("me", Pos(x, y), "@", 0)}))
            await pilot.pause()
            at = app.table.board.offset_of((x, y))
            assert shown(app)[at.y][at.x] == "@"
        await pilot.press("left")
        assert (app.played, app.table.board.cursor) == (["west"], None)


async def test_nothing_from_the_server_is_markup_or_a_control_code():
    evil = "[b]x[/]\x1b"
    state = replace(
        BASE,
        players={"a": "ana", "b": evil},
        board=Board(2, 2, terrain=["\x1b"], tiles={"?": Tile("\x1b", "no colour")}),
        pieces={"p": Piece("p", Pos(1, 1), "\x1b", color="[/]", label=evil)},
        zones=[Zone(evil, [Card(evil, "[/]")])],
        actions=[Action(evil)],
        caption=evil,
        text=evil,
    )
    async with showing(state, (120, 40)) as (app, pilot):
        app.table.chat.say(evil, evil)
        await pilot.pause()
        screen = "\n".join(shown(app))
        assert "\x1b" not in screen
        assert screen.count("[b]x[/]") == 9


@pytest.mark.parametrize("size", [(20, 8), (200, 60)])
async def test_wide_glyphs_keep_the_grid_straight_at_any_size(size):
    state = replace(BASE, board=Board(7, 6), pieces={"p": Piece("p", Pos(1, 0), "🔴", 0)})
    async with showing(state, size) as (app, _):
        board = app.table.board
        assert {board.render_line(y).cell_length for y in range(8)} == {board.size.width}


async def test_the_clock_runs_down():
    async with showing(replace(BASE, clock=Clock(60, 0.3))) as (app, _):
        await sees(app, "0:00  Your move.")


@pytest.mark.parametrize(
    ("winners", "reason", "sentence"),
    [
        (["a"], "timeout", "You won on time!"),
        (["b"], "win", "bob won."),
        ([], "draw", "It's a draw."),
        ([], "timeout", "Time ran out, and it's a draw."),
        ([], "abandoned", "The match ended with no winner."),
    ],
)
def test_results(winners, reason, sentence):
    assert result(replace(BASE, phase="finished", winners=winners, reason=reason)) == sentence
