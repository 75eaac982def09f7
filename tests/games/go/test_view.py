from tests.games.go.positions import GO, WALLS, after, play
from tictac import Mark, Pos, Score


def view(state):
    return GO.view(state, None)


def news(state, move, seat=None):
    return [(it.seat, it.text) for it in GO.notices(state, play(state, move, seat=seat))]


def test_a_stone_is_drawn_where_its_move_points():
    action = next(it for it in GO.legal_moves(after(""), 0) if it.move == "J2")
    shown = view(after("J2"))
    (stone,) = shown.pieces
    assert action.to == stone.pos == Pos(8, 7)
    assert shown.board.cell_name(stone.pos) == "J2"
    assert (stone.label, stone.shape, stone.seat) == ("black stone", "disc", 0)
    assert shown.marks == [Mark(stone.pos, "last", label="last move")]
    assert shown.status["board"].split("/")[7] == "........X"


def test_a_pass_is_announced_and_marks_no_stone():
    assert news(after("D4"), "pass") == [(None, "White passes.")]
    assert news(after("D4 pass"), "pass") == [(None, "Black passes. Counting begins.")]
    shown = view(after("D4 pass"))
    assert shown.marks == []
    assert shown.caption == "White passes. Black to play. Another pass starts the count."
    assert shown.log == ["Move 2: White passes."]


def test_a_capture_is_announced_and_a_plain_move_is_not():
    assert news(after("A2"), "A1") == []
    assert news(after("A2 A1"), "B1") == [(None, "Black plays B1 and captures 1 stone.")]
    assert Score("Prisoners", 1, 0) in view(after("A2 A1 B1")).scores


def test_a_takeback_announces_nothing():
    assert GO.notices(after("A2 A1 B1 pass"), after("A2 A1 B1")) == []


def test_a_resumption_is_announced():
    assert news(after("pass pass"), "resume", seat=1) == [(None, "White resumes play.")]
    assert view(after("pass pass resume")).caption == "Black resumes play. Black to play."


def test_counting_offers_every_stone_and_shows_the_dead_and_the_territory():
    state = play(after(f"{WALLS} pass B2 pass B3 pass pass"), "dead B3")
    shown, actions = view(state), GO.legal_moves(state, 1)
    assert {it.to for it in actions if it.to} == {it.pos for it in shown.pieces}
    assert [(it.move, it.main) for it in actions if it.label] == [
        ("accept", True),
        ("resume", False),
    ]
    dead = {it.pos for it in shown.pieces if it.faded and it.label == "dead white stone"}
    black = {it.pos for it in shown.marks if it.label == "Black's territory"}
    assert dead == {Pos(1, 6), Pos(1, 7)} < black
    assert (len(black), len(shown.marks)) == (36, 36 + 27)
    assert {it.kind for it in shown.marks} == {"owned"}
    assert shown.log[-1] == "Black marks 2 stones at B3 as dead."
    assert shown.caption.startswith("Black leads by 1.5 points.")
    assert view(play(state, "dead B2", seat=1)).log[-1] == "White marks 2 stones at B2 as alive."
