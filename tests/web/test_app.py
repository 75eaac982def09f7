"""What load balancers and Prometheus see."""

import json

from prometheus_client.parser import text_string_to_metric_families

from tests.support.callers import get
from tests.support.players import eventually
from tictac.store.base import StoreError
from tictac.store.memory import MemoryStore


def samples(node):
    status, text = get(node.connect(), "/metrics")
    assert status == 200
    families = text_string_to_metric_families(text)
    return {(it.name, *it.labels.values()): it.value for f in families for it in f.samples}


def test_metrics_and_status_follow_a_cluster(cluster):
    a, b = cluster.add("a").start(), cluster.add("b")
    b.flags += ["--peers", a.address]
    ana = a.player("ana")
    ana.ok("NEW")
    ana.ask("PLA", ".", 5), ana.ask("WHAT")
    b.start()
    eventually(lambda: samples(a).get(("tictac_link_up", "b")))

    figures = samples(a)
    commands = {key[1:]: n for key, n in figures.items() if key[0] == "tictac_commands_total"}
    assert commands == dict.fromkeys(
        [("ok", "CON"), ("ok", "NEW"), ("not_started", "PLA"), ("bad_command", "none")], 1
    )
    assert figures["tictac_command_seconds_count",] == 4
    assert figures["tictac_command_seconds_bucket", "+Inf"] == 4
    assert figures["tictac_placements_total", "a"] == 3
    assert figures["tictac_matches",] == figures["tictac_connections",] == 1
    assert figures["tictac_link_up", "b"] == 1
    assert 0 <= figures["tictac_load",] <= 100

    b.kill()

    eventually(lambda: samples(a)["tictac_link_up", "b"] == 0)
    status = json.loads(get(a.connect(), "/api/status")[1])
    states = [(node["name"], node["state"], node["matches"]) for node in status["nodes"]]
    assert (status["node"], states) == ("a", [("a", "up", 1), ("b", "down", 0)])


def test_a_node_is_alive_but_not_ready_while_its_store_is_away_or_it_drains(embed):
    class Flaky(MemoryStore):
        away = False

        async def commit(self, *arguments):
            if self.away:
                raise StoreError("The disk is full.")
            return await super().commit(*arguments)

    node = embed(store=(store := Flaky()))

    def checks():
        return get(node.connect(), "/healthz"), get(node.connect(), "/readyz")

    assert checks() == ((200, "ok\n"), (200, "ready\n"))
    store.away = True
    node.player("ana").send("NEW 1")
    eventually(lambda: checks() == ((200, "ok\n"), (503, "the store is away\n")))
    store.away = False
    eventually(lambda: checks()[1] == (200, "ready\n"))
    node.run(node.node.drain())
    assert checks() == ((200, "ok\n"), (503, "draining\n"))
