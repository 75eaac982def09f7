"""A finished match as an SGF file."""

from typing import Any

from tictac import MatchSummary, RecordFile
from tictac.games.go.counting import count
from tictac.games.go.handicap import handicap_stones
from tictac.games.go.points import STRIDE, Points, each
from tictac.games.go.state import BLACK, PASS, WHITE, GoState

_RULE_SETS = {"area": "Chinese", "territory": "Japanese"}
_WINS = {"resign": "R", "timeout": "T"}


def sgf_file(state: GoState, summary: MatchSummary) -> RecordFile:
    from sgfmill import sgf  # Most nodes never need it.

    record = sgf.Sgf_game(state.options.size)
    node = record.get_root()
    for name, value in _header(state, summary).items():
        if value is not None:
            node.set(name, value)
    for move in state.moves():
        node = record.extend_main_sequence()
        if move.point == PASS:
            node.set_raw("BW"[move.seat], b"")
        else:
            node.set("BW"[move.seat], divmod(move.point, STRIDE))
    if state.stage == "over":
        for name, territory in zip(("TB", "TW"), count(state).territory, strict=True):
            if territory:
                node.set(name, _coordinates(territory))
    return RecordFile(record.serialise().decode(), "sgf", "application/x-go-sgf")


def _header(state: GoState, summary: MatchSummary) -> dict[str, Any]:
    options = state.options
    stones = handicap_stones(options.size, options.handicap)
    return {
        "GN": summary.id,
        "PB": summary.names.get(BLACK),
        "PW": summary.names.get(WHITE),
        "DT": summary.created and summary.created.date().isoformat(),
        "RU": _RULE_SETS[options.rules],
        "KM": options.komi,
        "HA": options.handicap if stones else None,
        "AB": _coordinates(stones) or None,
        "TM": summary.bank or None,
        "OT": _overtime(summary) or None,
        "RE": _result(state, summary),
    }


def _overtime(summary: MatchSummary) -> str:
    kinds = (
        (summary.periods, f"{summary.periods}x{summary.period:.10g} byo-yomi"),
        (summary.increment, f"{summary.increment:.10g} fischer"),
        (summary.clock, f"{summary.clock:.10g} simple"),
    )
    return ", ".join(words for used, words in kinds if used)


def _result(state: GoState, summary: MatchSummary) -> str:
    if state.stage == "over":
        return count(state).result
    if len(summary.winners) == 1:
        return f"{'BW'[summary.winners[0]]}+{_WINS.get(summary.reason, 'F')}"
    return "0" if summary.reason == "draw" else "Void"


def _coordinates(points: Points) -> set[tuple[int, int]]:
    """As sgfmill takes them: the row from the bottom, and then the column."""
    return {divmod(point, STRIDE) for point in each(points)}
