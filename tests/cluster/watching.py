"""Reading a cluster's counters, and making a node busy."""

import contextlib
import secrets
import threading

from tests.support.players import eventually


class Gauge:
    """Asks STA over one connection, so that each reading costs exactly one pcomando."""

    def __init__(self, node):
        self._asker = node.player(f"gauge{secrets.token_hex(4)}")
        self._asker.ok("MOD", "json")

    def reports(self):
        return {report["name"]: report for report in self._asker.ok("STA")["nodes"]}

    def read(self, counter):
        return {name: report[counter] for name, report in self.reports().items()}

    def pcomandos_during(self, work):
        """How many ran on each node. One of them is the second reading's own."""
        before = self.read("commands")
        work()
        return {name: count - before[name] for name, count in self.read("commands").items()}

    def await_idle(self):
        eventually(lambda: max(self.read("load").values()) <= 5)


@contextlib.contextmanager
def busy(node):
    """Keep a node's loop full with lines that its psocket handles with no pcomando."""
    client, done = node.player(f"noise{secrets.token_hex(4)}"), threading.Event()
    batch = b"OK u1\r\n" * 5000 + b"MOD 1 text\r\n"

    def chatter():
        client.send(batch * 3)
        while not done.is_set():
            client.send(batch)
            client.reply()

    thread = threading.Thread(target=chatter)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        client.close()


def listed(player, *arguments):
    """The ids on one page of LSG."""
    return [word.split(":")[0] for word in player.ok("LSG", *arguments).words[2:] if ":" in word]


def seqs(player, match):
    """Every `seq` that a client has been told for a match, in replies and updates alike."""
    about = (line for line in player.heard if line.words[2:3] == [match])
    return [int(line["seq"]) for line in about if "seq" in line.fields]
