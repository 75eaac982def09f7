"""A rule that overruns, or tries to end the process, costs one error and nothing else."""

import psutil
import pytest

from tests.support.players import eventually
from tests.support.trouble import MENDED, TROUBLE
from tictac.matches.actor import MAX_OVERRUNS

QUICK = [*TROUBLE, "--limit", "rule-seconds=0.3"]
SLOW_MODULE = "import ctypes; ctypes.PyDLL(None).system(b'sleep 1')"
"""It takes a second, in native code that no signal interrupts."""


@pytest.fixture
def node(cluster, tmp_path):
    cluster.environment[MENDED] = str(tmp_path / "mended")
    return cluster.add("a", *QUICK, store="sqlite").start()


def test_a_move_that_misbehaves_costs_one_error(node):
    ana = node.player("ana")
    for fault in ("spin", "sleep", "swallow", "exit", "interrupt"):
        match = ana.ok("NEW", "trouble").match
        assert ana.ask("PLA", match, fault).code == "internal"
        assert ana.ok("PLA", match, "add")["total"] == "1"
        assert any("trouble" in line and match in line for line in node.log.splitlines())
    assert node.log.count("were interrupted") == 3
    assert "in spin" in node.log and "SystemExit" in node.log and "set aside" not in node.log


def test_setting_up_and_viewing_are_bounded_too(node):
    ana, bob = node.player("ana"), node.player("bob")
    for fault in ("spin", "exit"):
        assert ana.ask("NEW", "trouble", "rule=setup", f"fault={fault}").code == "internal"
        match = ana.ok("NEW", "trouble", "rule=view", f"fault={fault}").match
        assert bob.ask("OBS", match).code == "internal"
        bob.ok("MOD", "json")
        assert [bob.ask("HIS", match).code for _ in range(3)] == ["internal"] * 3
        ana.ok("PLA", match, "add")
    assert node.log.count("were interrupted") == 3


def test_a_generator_that_a_rule_returns_is_bounded_too(node):
    ana = node.player("ana")
    ana.ok("MOD", "json")
    assert ana.ask("NEW", "trouble", "rule=generator").code == "internal"
    assert "were interrupted" in node.log and "in moves" in node.log


def test_a_slow_import_is_no_overrun_and_leaves_no_record(node, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_MODULE)
    ana = node.player("ana")
    match = ana.ok("NEW", "trouble").match
    ana.ok("PLA", match, f"import:{tmp_path}")
    [folder] = eventually(lambda: list(tmp_path.glob("**/a.sqlite-failed")))
    eventually(lambda: not any(folder.iterdir()))


def test_overruns_in_a_row_cost_no_lease(cluster, database):
    a = cluster.add("a", *TROUBLE, store=database).start()
    players = [a.player(f"p{number}") for number in range(3)]
    for player in players:
        player.ok("NEW", "trouble")
    b = cluster.add("b", *TROUBLE, "--peers", a.address, store=database).start()
    for number, player in enumerate(players, 1):
        player.send("PLA 1 . spin")
        eventually(lambda number=number: a.log.count("were interrupted") >= number - 1)
    assert [player.reply().code for player in players] == ["internal"] * 3
    assert players[0].ok("PLA", ".", "add")["node"] == "a"
    assert "lost its lease" not in a.log and "is down" not in b.log


def test_a_match_that_keeps_overrunning_is_set_aside_until_it_is_retried(cluster, node, tmp_path):
    ana = node.player("ana")
    match = ana.ok("NEW", "trouble").match
    ana.ok("PLA", match, "add")
    codes = [ana.ask("PLA", match, "spin").code for _ in range(MAX_OVERRUNS + 1)]
    assert codes == ["internal"] * MAX_OVERRUNS + ["unavailable"]
    assert f"Match {match} is set aside: its rules ran too long 3 times." in node.log
    told = ana.update("message")
    assert told["match.aside"] == "yes"
    assert told["text"].startswith("This match is set aside: its rules ran too long 3 times.")

    assert cluster.run("retry", match, "--node", node.address).returncode == 0
    assert ana.update("stateChanged")["total"] == "1"
    assert ana.ok("PLA", match, "add")["total"] == "2"


def test_overruns_with_nobody_asking_set_their_matches_aside_for_good(cluster, node, tmp_path):
    ana, bob = node.player("ana"), node.player("bob")
    timed = ana.ok("NEW", "trouble", "rule=time_out", "clock=0.01").match
    with_bot = ana.ok("NEW", "trouble", "rule=legal_moves").match
    ana.ok("BOT", with_bot, "level=random")
    left = bob.ok("NEW", "trouble", "rule=leave", "grace=0").match
    bob.close()
    eventually(lambda: node.log.count("ran too long with nobody asking") == 3)
    eventually(lambda: len(list(tmp_path.glob("**/a.sqlite-failed/*"))) == 3)

    node.kill()
    ana = node.start().player("ana", ana.token)
    assert {ana.ask("OBS", it).code for it in (timed, with_bot, left)} == {"unavailable"}
    assert node.log.count("were interrupted") == 3

    (tmp_path / "mended").touch()
    assert cluster.run("retry", timed, "--node", node.address).returncode == 0
    ana.update("stateChanged", total="0")
    node.kill()
    assert node.start().player("cy").ok("OBS", timed)["status"] == "playing"


def test_a_match_that_overruns_while_it_is_loaded_does_so_once(node):
    match = node.player("ana").ok("NEW", "trouble", "rule=decode").match
    for _ in range(2):
        assert node.stop() == 0
        assert node.start().player("bob").ask("OBS", match).code == "unavailable"
    assert node.log.count("were interrupted") == 1


def test_a_paused_node_blames_no_rule(cluster, tmp_path):
    node, other = cluster.start("ab", *TROUBLE, "--limit", "rule-seconds=0.7")
    ana = node.player("ana")
    eventually(lambda: ana.ok("NEW", "trouble")["node"] == "a")
    ana.send(f"PLA 1 . wait:{tmp_path / 'go'}")
    eventually((tmp_path / "go-begun").exists)
    node.pause()
    eventually(lambda: "is down" in other.log)  # That takes twice the limit.
    (tmp_path / "go").touch()
    node.unpause()
    assert ana.reply()["total"] == "1"
    assert "interrupted" not in node.log


def test_the_monitor_is_replaced_if_it_ends_and_ends_with_its_node(node):
    def monitors():
        return psutil.Process(node.process.pid).children()

    [first] = monitors()
    first.kill()
    [second] = eventually(lambda: [it for it in monitors() if it != first])
    ana = node.player("ana")
    assert ana.ask("PLA", ana.ok("NEW", "trouble").match, "spin").code == "internal"
    node.kill()
    eventually(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE)
