"""Engines in real matches: scripted ones for what is said to them, and Stockfish and GNU Go."""

import asyncio
import contextlib
import sys
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from tests.client.support import Clients, until
from tests.support.postgres import require
from tictac.client import Clock, play_out
from tictac.engines import gtp, start_engine
from tictac.games.programs import find_program
from tictac.plugins import load_games
from tictac.system.errors import OperatorError
from tictac.system.process import command_line

FAKE = str(Path(__file__).with_name("fake_engine.py"))


class Table:
    """Ana and Bob at a node, with the engines that a test starts."""

    def __init__(self, ana, bob, folder, exits):
        self.ana, self.bob, self._folder, self._exits = ana, bob, folder, exits

    async def new(self, game, *moves, **options):
        if game == "chess":
            require(find_spec("chess"), "The extra chess is not installed.")
        self.match = (await self.ana.new(game, **options)).match
        await self.bob.accept(self.match)
        for number, move in enumerate(moves):
            await (self.ana, self.bob)[number % 2].play(self.match, move)
        await asyncio.gather(self.ana.ping(), self.bob.ping())

    def engine(self, text):
        return self._exits.enter_context(contextlib.closing(start_engine(text)))

    def fake(self, protocol, *moves, dead=""):
        log = str(self._folder / "log")
        return self.engine(command_line([sys.executable, FAKE, protocol, log, dead, *moves]))

    def heard(self, *words):
        lines = (self._folder / "log").read_text().splitlines()
        return [line for line in lines if line.split()[0] in words]

    async def ask(self, engine, client=None, **changes):
        client = client or self.ana
        position = await client.position(self.match)
        return engine(replace(client.states[self.match], **changes), position)

    async def play(self, first, second):
        pairs = (self.ana, first), (self.bob, second)
        ends = await asyncio.gather(*(play_out(it, self.match, bot) for it, bot in pairs))
        return ends[0]


@pytest.fixture
async def table(embed, tmp_path):
    node = embed(*(game for name, game in load_games({}).items() if name in ("chess", "go")))
    async with Clients() as connect:
        yield Table(await connect("ana", node), await connect("bob", node), tmp_path, connect)


async def test_a_uci_engine_gets_the_whole_game_and_each_new_one(table):
    fen = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"
    await table.new("chess", "O-O-O", "Ke7", fen=fen)
    engine = table.fake("uci", "d1d2", "d1d2", "e2e4")
    assert [await table.ask(engine, clock=Clock(90, 90)) for _ in range(2)] == ["d1d2"] * 2
    await table.new("chess")
    await table.ask(engine, clock=Clock(60, 60))
    assert table.heard("ucinewgame", "position", "go") == [
        "ucinewgame",
        *[f"position fen {fen} moves e1c1 e8e7", "go movetime 30000"] * 2,
        *["ucinewgame", "position startpos", "go movetime 20000"],
    ]


async def test_a_gtp_engine_gets_the_options_and_each_move_once(table):
    await table.new("go", size=9, handicap=2, komi=3)
    engine = table.fake("gtp", "e5", "PASS", "resign")
    await table.bob.play(table.match, await table.ask(engine, table.bob))
    await table.ana.play(table.match, "A1")
    assert await table.ask(engine, table.bob) == "pass"
    await table.new("go", size=13)
    assert await table.ask(engine, clock=Clock(30, 30)) == "resign"
    assert table.heard("boardsize", "clear_board", "komi", "set_free_handicap", "play") == [
        *["boardsize 9", "clear_board", "komi 3.0", "set_free_handicap C3 G7", "play b A1"],
        *["boardsize 13", "clear_board", "komi 7.5"],
    ]
    assert table.heard("time_left", "genmove")[-2:] == ["time_left b 10 1", "genmove b"]


async def test_an_engine_needs_only_the_commands_that_gtp_requires(table):
    await table.new("go", size=9, handicap=2)
    end = await table.play(
        lambda state: "accept" if len(state.turn) > 1 else "pass", table.fake("gtp", dead="-")
    )
    assert end.winners == [table.ana.id]
    assert table.heard("play", "time_left")[:3] == ["play b C3", "play b G7", "play b pass"]


@pytest.mark.parametrize(
    ("game", "protocol", "move", "sentence"),
    [
        ("chess", "uci", "crash", "exited with status 3"),
        ("chess", "uci", "stall", "did not answer in 0.2 s"),
        ("chess", "uci", "e2e5", "move is not allowed: .*e2e5"),
        ("chess", "uci", "(none)", "gave no move"),
        ("chess", "gtp", "pass", "plays go, not chess"),
        ("go", "gtp", "crash", "exited with status 3"),
        ("go", "gtp", "stall", "did not answer in 0.2 s"),
        ("go", "gtp", "T19", "move is not allowed: T19 .* off the board"),
    ],
)
async def test_a_fault_is_explained_and_ends_the_engine(table, game, protocol, move, sentence):
    await table.new(game, **({"size": 9} if game == "go" else {}))
    engine, clock = table.fake(protocol, move), Clock(0.2, 0.2) if move == "stall" else None
    with pytest.raises(OperatorError, match=sentence):
        await table.ask(engine, clock=clock)
    await until(lambda: not any(psutil.pid_exists(int(it[4:])) for it in table.heard("pid")))


async def test_engines_that_never_agree_on_the_dead_stones_still_finish(table, monkeypatch):
    monkeypatch.setattr(gtp, "ACCEPTING_PAUSE", 0)
    await table.new("go", "C3", "G7", size=9)
    end = await table.play(table.fake("gtp", dead="G7"), table.fake("gtp", dead="C3"))
    assert end.reason == "win"


async def test_a_disputed_count_is_resumed_and_the_engine_is_asked_to_capture(table):
    await table.new("go", "C3", "G7", "pass", "pass", size=9)
    engine, moves = table.fake("gtp", "G6", dead="G7"), []
    while (move := await table.ask(engine)) != "G6":
        moves.append(move)
        await table.ana.play(table.match, move)
        if move != "resume":
            await table.bob.play(table.match, move)
    assert moves == ["dead G7", "dead G7", "resume"]
    assert table.heard("final_status_list", "genmove", "kgs-genmove_cleanup") == [
        "final_status_list dead",
        "kgs-genmove_cleanup b",
    ]


async def test_stockfish_finds_a_mate(table):
    require(find_program("stockfish"), "Stockfish is not installed.")
    await table.new("chess", "f3", "e5", "g4", clock=0)
    end = await table.play(lambda state: state.actions[0], table.engine("stockfish"))
    assert end.winners == [table.bob.id]


async def test_gnu_go_marks_a_dead_stone_and_wins_the_count(table):
    require(find_program("gnugo"), "GNU Go is not installed.")
    walls = [point for row in range(1, 10) for point in (f"F{row}", f"G{row}")]
    await table.new("go", *walls, "C5", "A1", "C2", "pass", "C8", "pass", "pass", size=9, clock=0)
    end = await table.play(table.engine("gnugo --mode gtp --seed 1"), lambda _: "accept")
    assert end.winners == [table.ana.id]
