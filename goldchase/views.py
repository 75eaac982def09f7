"""What a player or an observer sees, and how the bot picks a step from that."""

from functools import lru_cache
from typing import Any

from goldchase.maps import FLOOR, STEPS, WALL, GoldMap, from_field
from goldchase.paths import route
from goldchase.state import GoldState
from tictac import Action, Board, Piece, Pos, Seat, Tile, View

EXIT = "e"
TILES = {WALL: Tile("*", "#57534e"), FLOOR: Tile(" "), EXIT: Tile(".", "#4d9f6a")}
GOLD_COLOR = "#eab308"
DIRECTIONS = {"h": "left", "j": "down", "k": "up", "l": "right"}


def view(state: GoldState, seat: Seat | None) -> View:
    """A seat's view, or with None an observer's.

    All gold looks alike, except in a gateway match. Only the holder of the real gold sees who has
    it.
    """
    world = state.map
    status: dict[str, Any] = {
        "rows": world.rows,
        "cols": world.cols,
        "at": {player.name: player.at for player in state.players.values()},
        "gold": state.gold,
    }
    holding = seat in state.players and state.players[seat].holding
    if holding:
        status["holding"] = "real"
    if state.gateway:
        status["real"] = state.real
    caption = _caption(state, seat, holding)
    fixed = {"map": "/".join(world.lines)}
    return View(status, _board(world), _pieces(state, seat), caption=caption, fixed=fixed)


def actions(state: GoldState, seat: Seat) -> list[Action]:
    """All four steps, blocked or not, so that keys typed ahead of the view are never lost."""
    here = _pos(state.map, state.players[seat].at)
    return [
        Action(step, DIRECTIONS[step], Pos(here.x + dx, here.y + dy), keys=(step, DIRECTIONS[step]))
        for step, (dx, dy) in STEPS.items()
    ]


def best_step(seen: View, seat: Seat) -> str | None:
    """The bot's next step: toward the nearest gold, or with the real gold toward an exit."""
    world = from_field(seen.fixed["map"])
    here = next(piece.pos for piece in seen.pieces if piece.seat == seat)
    start = here.y * world.cols + here.x
    if "holding" in seen.status:
        steps = world.way_out(start) or route(world, start, world.exits)
    else:
        # Gold that was dropped underfoot is picked up by stepping off and back.
        goals = {to for _, to in world.neighbours(start)} if start in seen.status["gold"] else None
        steps = route(world, start, goals or set(seen.status["gold"]))
    return steps[0] if steps else None


@lru_cache(maxsize=64)
def _board(world: GoldMap) -> Board:
    terrain = list(world.lines)
    for cell in world.exits:
        y, x = divmod(cell, world.cols)
        terrain[y] = terrain[y][:x] + EXIT + terrain[y][x + 1 :]
    return Board(world.cols, world.rows, "plain", terrain=tuple(terrain), tiles=TILES)


def _pieces(state: GoldState, viewer: Seat | None) -> list[Piece]:
    """The gold and the players. Later pieces cover earlier ones, so the viewer's comes last."""
    world = state.map
    gold = [
        Piece(f"gold{cell}", _pos(world, cell), "G", color=GOLD_COLOR, label="gold", shape="disc")
        for cell in state.gold
    ]
    players = [
        Piece(
            f"player{seat}",
            _pos(world, player.at),
            str(seat + 1),
            seat,
            label=player.name,
            shape="disc",
            faded=seat == state.winner,
        )
        for seat, player in state.players.items()
    ]
    return gold + sorted(players, key=lambda piece: piece.seat == viewer)


def _caption(state: GoldState, seat: Seat | None, holding: bool) -> str:
    if state.winner is not None:
        who = "You" if seat == state.winner else state.players[state.winner].name
        return f"{who} got out with the real gold."
    if holding:
        return "You have the real gold! Now leave the map by an exit."
    if not state.gold:
        return "No gold is left: somebody is running with the real one."
    left = f"Gold left: {len(state.gold)}."
    if seat not in state.players:
        return left
    return f"You are {seat + 1}. Find the real gold and carry it out. {left}"


def _pos(world: GoldMap, cell: int) -> Pos:
    return Pos(cell % world.cols, cell // world.cols)
