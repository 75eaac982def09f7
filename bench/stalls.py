"""Ways in which one game, match or client might stall the others, each beside a bystander."""

import argparse
import asyncio
import contextlib
import socket
import threading
import time
from collections.abc import Iterator, Sequence

from bench.bystander import bystanders
from bench.common import cpu_seconds, mebibytes, process, record, running
from bench.go import go_moves, play_everywhere, start_matches
from tests.support.nodes import NodeProcess
from tests.support.players import Player, eventually
from tests.support.postgres import Postgres
from tests.support.trouble import TROUBLE
from tictac.client import Client, Refused

Result = dict[str, object]

SIDE = 181
LAYOUT = "/".join(
    ["250", f"{SIDE // 2}*.{SIDE // 2}*", *[f"*{SIDE - 2}.*"] * (SIDE - 2), f"{SIDE}*"]
)
IDLE_SECONDS = 10
PAUSE = 5.6


@contextlib.contextmanager
def shared_cluster() -> Iterator[list[NodeProcess]]:
    with (
        Postgres(fsync=True) as server,
        running(3, *TROUBLE, store=server.create_database()) as nodes,
    ):
        yield nodes


def harm(nodes: Sequence[NodeProcess]) -> Result:
    logs = "".join(node.log for node in nodes)
    return {
        "interrupts": logs.count("were interrupted"),
        "nodes_lost": sum(not node.running for node in nodes),
        "leases_lost": logs.count("lost its lease"),
        "links_lost": logs.count("is down"),
    }


def one_move(move: str) -> Result:
    """One move, sent once by tictac.client, whose rule misbehaves."""

    async def send(port: int) -> str:
        async with await Client.connect("ana", f"127.0.0.1:{port}") as client:
            try:
                await client.play((await client.new("trouble")).match, move)
            except Refused as refusal:
                return refusal.code
            return "OK"

    result: Result = {}
    with shared_cluster() as nodes:
        with bystanders(nodes, result):
            result["reply"] = asyncio.run(send(nodes[0].port))
            time.sleep(5)
        return result | harm(nodes)


def endless_time_out() -> Result:
    """The same with nobody asking, and then after every node has been restarted."""
    result: Result = {}
    again: Result = {}
    with shared_cluster() as nodes:
        with bystanders(nodes, result):
            nodes[0].player("ana").ok("NEW", "trouble", "clock=1", "rule=time_out")
            time.sleep(6)
        result |= harm(nodes)
        for node in nodes:
            node.stop()
        for node in nodes:
            node.start()
        with bystanders(nodes, again):
            time.sleep(5)
        return result | {"after_restart": again | {"interrupts": harm(nodes)["interrupts"]}}


def finished_go() -> Result:
    """100 clients each look at one finished match of go, and then read its history."""
    result: Result = {}
    with running(1, *TROUBLE, store="sqlite") as (node,):
        pair = [node.player("black"), node.player("white")]
        [match] = start_matches(pair, "openspiel.go", 1)
        play_everywhere(pair, [match], go_moves())
        for player in pair:
            player.ok("BYE")
        node.stop()
        crowd = [node.start().player("p0"), *(node.player(f"p{n}") for n in range(1, 100))]
        for verb in ("OBS", "HIS"):
            part: Result = {}
            with bystanders([node], part):
                before, began = cpu_seconds([node]), time.monotonic()
                for player in crowd:
                    player.send(f"{verb} 1 {match}")
                part["answered"] = sum(player.reply().kind == "OK" for player in crowd)
                part["seconds"] = round(time.monotonic() - began, 2)
                part["cpu_seconds"] = round(cpu_seconds([node]) - before, 2)
            result[verb] = part
    return result


def idle_cost(node: NodeProcess) -> Result:
    """What the node and its child processes use, with nobody connected."""

    def totals() -> tuple[float, int]:
        parts = [process(node), *process(node).children()]
        return sum(sum(it.cpu_times()[:2]) for it in parts), parts[0].io_counters().write_bytes

    time.sleep(2)
    before = totals()
    time.sleep(IDLE_SECONDS)
    cpu, written = (b - a for a, b in zip(before, totals(), strict=True))
    return {"cpu_percent": round(100 * cpu / IDLE_SECONDS, 1), "bytes_written": written}


def unattended(hosts: int, bots: int, *new: str) -> Result:
    """Each host makes 200 matches, seats bots in them, and hangs up."""
    result: Result = {}
    with running(1, *TROUBLE, store="sqlite") as (node,):
        with bystanders([node], result):
            players = [node.player(f"host{n}") for n in range(hosts)]
            for player in players:
                for _ in range(200):
                    match = player.ok("NEW", *new, "grace=2592000", "private=yes").match
                    for _ in range(bots):
                        player.ok("BOT", match)
            for player in players:
                player.close()
            time.sleep(3)
        result["idle"] = idle_cost(node)
        node.kill()
        result["idle_after_restart"] = idle_cost(node.start())
        result["matches"] = node.reports()[node.name]["matches"]
    return result


def slow_readers() -> Result:
    """300 JSON observers of 128 large matches stop reading, and each match gets one move."""
    result: Result = {}
    with running(1, *TROUBLE, store="sqlite") as (node,):
        host = node.player("host")
        matches = [host.ok("NEW", "goldchase", f"layout={LAYOUT}").match for _ in range(128)]
        for number in range(300):
            observer = node.player(f"observer{number}")
            observer.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
            observer.send("\n".join([*(f"OBS 1 {match}" for match in matches), "MOD 2 json"]))
            while observer.reply().text != "OK 2":
                observer.heard.clear()
        before = peak = mebibytes(node)
        with bystanders([node], result):
            mover = threading.Thread(target=step_everywhere, args=(host, matches))
            mover.start()
            for _ in range(500):
                peak = max(peak, mebibytes(node))
                time.sleep(0.02)
            mover.join()
        left = node.reports()[node.name]["connections"] - 2
    return result | {"mib_before": before, "mib_peak": peak, "observers_left": left}


def step_everywhere(host: Player, matches: list[str]) -> None:
    host.send("\n".join(f"PLA 1 {match} {way}" for way in "hl" for match in matches))
    for _ in 2 * matches:
        host.reply()


def paused_node() -> Result:
    """A node is paused while its clients send commands that need the other nodes."""
    result: Result = {}
    with shared_cluster() as (paused, *others), bystanders(others, result):
        host = others[0].player("host")
        made = [host.ok("NEW", "trouble") for _ in range(60)]
        remote = [reply.match for reply in made if reply["node"] != paused.name][:10]
        lines = [f"{verb} 1 {match}" for verb in ("ACC", "OBS") for match in remote]
        lines += ["NEW 1", "QUE 1"] * 10
        clients = [paused.player(f"p{number}") for number in range(len(lines))]
        paused.pause()
        for client, line in zip(clients, lines, strict=True):
            client.send(line)
        time.sleep(PAUSE)
        paused.unpause()
        woken = time.monotonic()
        codes = [client.reply().code for client in clients]
        result["answered_ms_after_waking"] = round(1000 * (time.monotonic() - woken))
        result["replies"] = {code: codes.count(code) for code in sorted(set(codes))}
        eventually(lambda: len(paused.sees()) == 3)
    return result


CASES = {
    "endless-move": lambda: one_move("spin"),
    "endless-time-out": endless_time_out,
    "exit": lambda: one_move("exit"),
    "finished-go": finished_go,
    "unattended-clocks": lambda: unattended(3, 0, "scotland", "clock=0.001"),
    "unattended-bots": lambda: unattended(2, 4, "goldchase"),
    "slow-readers": slow_readers,
    "paused-node": paused_node,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    for case in parser.parse_args().cases:
        record(f"stalls-{case}", {"case": case, **CASES[case]()})


if __name__ == "__main__":
    main()
