import pytest

from tictac import Action, Pos, Refusal
from tictac.matches.pointing import resolve
from tictac.protocol.commands import Pointing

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
        (Pointing(A), "", "drop"),
        (Pointing(B, C), "", "queen"),
        (Pointing(C, piece="r"), "", "rook"),
        (Pointing(B, D), "knight", "knight"),
        (Pointing(piece="card"), "", "ace"),
        (Pointing(A, piece="the client's own name for it"), "its own word", "drop"),
        (Pointing(B, D), "", Refusal("Say which with play: crown, knight.")),
        (Pointing(A, D), "", Refusal("No legal move goes there.")),
        (Pointing(Pos(0, 0, 1)), "", Refusal("No legal move goes there.")),
        (Pointing(C, piece="q"), "rook", "rook"),
    ],
)
def test_pointing(pointing, play, move):
    assert resolve(ACTIONS, pointing, play) == move
