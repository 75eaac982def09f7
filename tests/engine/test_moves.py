import pytest

from tictac import Action, Pos, Refusal
from tictac.engine.moves import resolve
from tictac.protocol.commands import MoveByPosition

A, B, C, D = (Pos(x, 0) for x in range(4))
ACTIONS = [
    Action("rook", to=C, origin=A, piece="r"),
    Action("queen", to=C, origin=B, piece="q"),
    Action("crown", to=D, origin=B, piece="p"),
    Action("knight", to=D, origin=B, piece="p"),
    Action("drop", to=A),
    Action("ace", piece="card"),
]


@pytest.mark.parametrize(
    ("pointing", "play", "move"),
    [
        (MoveByPosition(A), "", "drop"),
        (MoveByPosition(B, C), "", "queen"),
        (MoveByPosition(C, piece="r"), "", "rook"),
        (MoveByPosition(B, D), "knight", "knight"),
        (MoveByPosition(piece="card"), "", "ace"),
        (MoveByPosition(A, piece="the client's own name for it"), "its own word", "drop"),
        (MoveByPosition(B, D), "", Refusal("Say which with play: crown, knight.")),
        (MoveByPosition(A, D), "", Refusal("No legal move goes there.")),
        (MoveByPosition(Pos(0, 0, 1)), "", Refusal("No legal move goes there.")),
        (MoveByPosition(C, piece="q"), "rook", "rook"),
    ],
)
def test_pointing(pointing, play, move):
    assert resolve(ACTIONS, pointing, play) == move
