"""Somebody who keeps playing on a node, in a process of their own, and times every move."""

import contextlib
import multiprocessing
import time
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection

from bench.common import percentiles
from tests.support.nodes import NodeProcess
from tests.support.players import PATIENCE, Player

PACE = 0.01
"""Seconds between the reply to a move and the next move."""
MOST_MOVES = 1_000_000


def play(port: int, node: str, parent: Connection) -> None:
    """Play a match that runs on that node. A refused move is sent again, and still timed."""
    player = Player(port).log_in(f"bystander-{node}-{time.monotonic_ns() % 10**6}")
    for _ in range(1000):
        if (made := player.ok("NEW", "trouble"))["node"] == node:
            break
        player.ok("PLA", made.match, "resign")
        time.sleep(PACE)
    parent.send(made["node"] == node)
    waits, began = [], time.monotonic()
    for number in range(MOST_MOVES):
        served = player.ask("PLA", made.match, "add", f"key={number}").kind == "OK"
        waits.append(time.monotonic() - began)
        player.heard.clear()
        if parent.poll(PACE):
            break
        began = time.monotonic() if served else began
    player.ask("BYE")
    parent.send(waits)


@contextlib.contextmanager
def bystanders(nodes: Sequence[NodeProcess], result: dict[str, object]) -> Iterator[None]:
    """Have one play on each node during the block, and add their waits to `result`."""
    context, pipes = multiprocessing.get_context("spawn"), []
    with contextlib.ExitStack() as stack:
        for node in nodes:
            ours, theirs = context.Pipe()
            process = context.Process(target=play, args=(node.port, node.name, theirs))
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
            if not (ours.poll(PATIENCE) and ours.recv()):
                raise SystemExit(f"No bystander could sit down on {node.name}.")
            pipes.append(ours)
        yield
        for pipe in pipes:
            pipe.send("stop")
        if not all(pipe.poll(PATIENCE) for pipe in pipes):
            raise SystemExit("A bystander was left waiting.")
        waits = [wait for pipe in pipes for wait in pipe.recv()]
        result["bystander_p99_ms"] = percentiles("wait", waits)["wait_p99_ms"]
        result["bystander_worst_ms"] = round(1000 * max(waits))
        result["bystander_moves"] = len(waits)
