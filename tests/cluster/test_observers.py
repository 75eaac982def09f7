"""What a change costs does not grow with the number of observers, until it reaches their node."""

from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tictac.cluster.link import decode
from tictac.cluster.messages import Update
from tictac.games.tictactoe import TicTacToe


class Counted(TicTacToe):
    open_information = False

    def __init__(self):
        self.viewers = []

    def view(self, state, seat):
        self.viewers.append(seat)
        return super().view(state, seat)


def test_a_change_makes_one_view_for_all_observers_and_one_frame_for_each_node(embed):
    game = Counted()
    a = embed(game, name="a")
    nodes = [a, *(embed(Counted(), name=name, peers=[a.node.address]) for name in "bc")]
    eventually(lambda: all(len(it.node.parts.router.links) == 2 for it in nodes))
    ana, bob = a.player("ana"), a.player("bob")
    match = new_match_on(a.node.address, ana).match
    bob.ok("ACC", match)
    observers = [nodes[n % 3].player(f"o{n}") for n in range(60)]
    for number, observer in enumerate(observers):
        observer.ok("MOD", ("text", "json")[number % 2])
        observer.ok("OBS", match)
    frames = {"b": [], "c": []}
    for name, sent in frames.items():
        stream = a.node.parts.router.links[name].stream
        stream.write = lambda frame, write=stream.write, sent=sent: (
            sent.append(frame),
            write(frame),
        )
    game.viewers.clear()

    ana.ok("PLA", match, 5)

    assert {int(observer.update("stateChanged")["seq"]) for observer in observers} == {2}
    assert game.viewers == [0, 1, None]
    for sent in frames.values():
        updates = [[it for it in decode(frame) if type(it) is Update] for frame in sent]
        (carried,) = filter(None, updates)
        assert [len(update.conns) for update in carried] == [10, 10]
