"""The operator's tools of today, beside a node of the first release."""


def test_tictac_admin_says_that_an_old_node_is_in_the_way(cluster):
    old = cluster.add_old("old").start()
    new = cluster.add("new", "--peers", old.address).start()
    cluster.await_mesh([old, new])
    assert "earlier release" in cluster.run("admin", "log", "--node", old.address).stderr
    assert "these are not: old" in cluster.run("admin", "invite", "--node", new.address).stderr
    ana = new.player("ana")
    assert ana.ask("RPT", "bob", "rude").code == "unavailable"
    assert ana.ok("HLP", "club")["club.guests"] == "yes"
