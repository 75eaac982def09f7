"""Games whose rules take time: their snapshots, their recovery, and who waits for them."""

from tests.matches.alone import ANA, BOB, LoneMatches, stranger, take_time, virtually
from tests.matches.games import Tally
from tictac.engine.replay import SHORTEST_CHAPTER
from tictac.protocol.commands import History, Observe, Play

MOVE = 0.002


class Costly(Tally):
    """Counts the moves that it evaluates."""

    name = "costly"
    evaluated = 0

    def evaluate(self, state, seat, move):
        self.evaluated += 1
        take_time(MOVE)
        return state + 1


class Forgetful(Costly):
    def decode(self, data):
        return 0


class Unwritable(Costly):
    def encode(self, state):
        assert state == 0
        return super().encode(state)


async def played(game, moves, count=1):
    matches, ids = LoneMatches(game), []
    for _ in range(count):
        await matches.new("costly")
        ids.append(matches.id)
        for _ in range(moves):
            await matches.call(ANA, Play(matches.id, "add"))
    return matches, ids


async def recovered(game, store):
    await store.open()
    matches = LoneMatches(game, store=store)
    matches.registry.recovery.add(await store.claim([], 1))
    return matches


@virtually
async def test_a_costly_match_has_little_to_replay_and_keeps_its_whole_history():
    matches, [match] = await played(Costly(), 100)
    again = await recovered(game := Costly(), matches.store)
    assert "count=100" in (await again.call(BOB, Observe(match)))[BOB.conn][0]
    assert game.evaluated <= SHORTEST_CHAPTER + 1

    again.send(ANA, History(match, limit=1000))
    [page] = (await again.after(5))[ANA.conn]
    assert page.count(":played:ana:add") == 100 and "next=" not in page


@virtually
async def test_a_game_whose_snapshots_are_faulty_is_replayed_from_its_start():
    for kind in (Forgetful, Unwritable):
        matches, [match] = await played(kind(), 100)
        again = await recovered(kind(), matches.store)
        again.send(BOB, Observe(match))
        assert "count=100" in (await again.after(5))[BOB.conn][0]


@virtually
async def test_a_finished_match_is_replayed_at_most_once_for_all_who_look():
    for kind, replayed in [(Costly, 0), (Unwritable, 30)]:
        matches, [match] = await played(kind(), 30)
        await matches.call(ANA, Play(match, "resign"))
        again = LoneMatches(game := kind(), store=matches.store)
        chapter = await matches.store.read(match)
        for wave in range(2):
            for number in range(50):
                call = again.numbered(stranger(50 * wave + number), Observe(match))
                assert again.registry.closed.answer(chapter, call) is None
            sent = await again.after(5)
            assert ["count=30" in line for (line,) in sent.values()] == [True] * 50
        assert game.evaluated == replayed


@virtually
async def test_a_match_that_somebody_waits_for_is_loaded_first():
    matches, ids = await played(Costly(), 7, count=100)
    again = await recovered(Costly(), matches.store)
    assert again.registry.count() == 100
    again.send(ANA, Play(ids[-1], "add"))
    assert "count=8" in (await again.after(30 * MOVE))[ANA.conn][0]
    assert len(again.registry.recovery.waiting) > 90
    await again.after(10)
    assert len(again.registry.index.running) == again.registry.count() == 100


@virtually
async def test_one_clients_costly_moves_let_anothers_pass_and_are_charged_to_it():
    matches, ids = await played(Costly(), 0, count=200)
    await matches.new("tictactoe", BOB)
    for match in ids:
        matches.send(ANA, Play(match, "add"))
    matches.send(BOB, Observe(matches.id))

    early = await matches.after(20 * MOVE)
    assert len(early[BOB.conn]) == 1 and len(early[ANA.conn]) < 50
    assert len(early[ANA.conn] + (await matches.after(5))[ANA.conn]) == 200
    assert {conn: round(it, 3) for conn, it in matches.charges.items()} == {ANA.conn: 200 * MOVE}
