"""What a player or an observer sees, and what a bot makes of it."""

from functools import lru_cache
from typing import Any

from goldchase.maps import FLOOR, STEPS, WALL, Map
from goldchase.paths import route
from goldchase.state import Chase
from tictac import Action, Board, Piece, Pos, Seat, Tile, View

EXIT = "e"
TILES = {WALL: Tile("*", "#57534e"), FLOOR: Tile(" "), EXIT: Tile(".", "#4d9f6a")}
GOLD_COLOR = "#eab308"
DIRECTIONS = {"h": "left", "j": "down", "k": "up", "l": "right"}


def view(chase: Chase, seat: Seat | None) -> View:
    """All gold looks alike, and only the holder is shown that the real one has been found."""
    world = chase.map
    status: dict[str, Any] = {
        "rows": world.rows,
        "cols": world.cols,
        "at": {digger.name: digger.at for digger in chase.diggers.values()},
        "gold": chase.gold,
    }
    holding = seat in chase.diggers and chase.diggers[seat].holding
    if holding:
        status["holding"] = "real"
    if chase.gateway:
        status["real"] = chase.real
    return View(
        status,
        _board(world),
        _pieces(chase, seat),
        caption=_caption(chase, seat, holding),
        fixed={"map": "/".join(world.lines)},
    )


def actions(chase: Chase, seat: Seat) -> list[Action]:
    """All four steps, blocked or not, so that keys typed ahead of the view are never lost."""
    here = _pos(chase.map, chase.diggers[seat].at)
    return [
        Action(step, DIRECTIONS[step], Pos(here.x + dx, here.y + dy), keys=(step, DIRECTIONS[step]))
        for step, (dx, dy) in STEPS.items()
    ]


def best_step(seen: View, seat: Seat) -> str | None:
    """Toward the nearest gold, or with the real one toward the nearest exit and out."""
    world = Map(0, seen.status["cols"], seen.fixed["map"].replace("/", ""))
    here = next(piece.pos for piece in seen.pieces if piece.seat == seat)
    start = here.y * world.cols + here.x
    if "holding" in seen.status:
        border = {cell for cell in range(len(world.cells)) if world.way_out(cell)}
        steps = world.way_out(start) or route(world, start, border)
    else:
        # Gold that was dropped underfoot is picked up by stepping off and back.
        goals = {to for _, to in world.neighbours(start)} if start in seen.status["gold"] else None
        steps = route(world, start, goals or set(seen.status["gold"]))
    return steps[0] if steps else None


@lru_cache(maxsize=64)
def _board(world: Map) -> Board:
    terrain = list(world.lines)
    for cell in world.exits:
        y, x = divmod(cell, world.cols)
        terrain[y] = terrain[y][:x] + EXIT + terrain[y][x + 1 :]
    return Board(world.cols, world.rows, "plain", terrain=tuple(terrain), tiles=TILES)


def _pieces(chase: Chase, viewer: Seat | None) -> list[Piece]:
    """Later pieces cover earlier ones, so the viewer's own comes last."""
    world = chase.map
    gold = [
        Piece(f"gold{cell}", _pos(world, cell), "G", color=GOLD_COLOR, label="gold", shape="disc")
        for cell in chase.gold
    ]
    players = [
        Piece(
            f"player{seat}",
            _pos(world, digger.at),
            str(seat + 1),
            seat,
            label=digger.name,
            shape="disc",
            faded=seat == chase.winner,
        )
        for seat, digger in chase.diggers.items()
    ]
    return gold + sorted(players, key=lambda piece: piece.seat == viewer)


def _caption(chase: Chase, seat: Seat | None, holding: bool) -> str:
    if chase.winner is not None:
        who = "You" if seat == chase.winner else chase.diggers[chase.winner].name
        return f"{who} got out with the real gold."
    if holding:
        return "You have the real gold! Now leave the map by an exit."
    if not chase.gold:
        return "No gold is left: somebody is running with the real one."
    left = f"Gold left: {len(chase.gold)}."
    if seat not in chase.diggers:
        return left
    return f"You are {seat + 1}. Find the real gold and carry it out. {left}"


def _pos(world: Map, cell: int) -> Pos:
    return Pos(cell % world.cols, cell // world.cols)
