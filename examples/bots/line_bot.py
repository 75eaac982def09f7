"""For tic-tac-toe and Connect Four: plays where it makes, or blocks, the longest line."""


def move(state):
    seats = {(piece.pos.x, piece.pos.y): piece.seat for piece in state.pieces.values()}

    def run(x, y, dx, dy, seat):
        return 1 + run(x + dx, y + dy, dx, dy, seat) if seats.get((x + dx, y + dy)) == seat else 0

    def worth(to):
        ways = [(dx, dy, s) for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)) for s in (0, 1)]
        return max(run(to.x, to.y, x, y, s) + run(to.x, to.y, -x, -y, s) for x, y, s in ways)

    return max(state.actions, key=lambda action: worth(action.to))
