"""`tictac node`, as an operator meets it."""

import signal
import socket

import pytest
import typer.main

from tests.support.club import member
from tests.support.nodes import free_port
from tests.support.players import eventually
from tictac.cli import app, main
from tictac.cli import node as command


@pytest.fixture
def tictac(monkeypatch, capsys, cluster):
    """Runs `tictac node` here, up to where it would serve. Gives its settings, or its complaint."""
    served = []
    monkeypatch.setattr("os.environ", dict(cluster.environment))
    monkeypatch.setattr("tictac.cli.serving.serve", lambda settings, *_: served.append(settings))
    monkeypatch.setattr("tictac.system.logs.configure", lambda *_: None)
    monkeypatch.setattr(command, "run", lambda _: None)
    monkeypatch.setattr(command, "exit_on_stop_signal", lambda: None)

    def run(*flags):
        monkeypatch.setattr("sys.argv", ["tictac", "node", *map(str, flags)])
        with pytest.raises(SystemExit) as ended:
            main()
        status = ended.value.code
        return (
            (status if isinstance(status, str) else capsys.readouterr().err)
            if status
            else served.pop()
        )

    return run


def sentence(ended):
    assert (ended.returncode, ended.stdout) == (1, "")
    (line,) = ended.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--peer-s x", "No such option"),
        ("--port", "requires an argument"),
        ("--port 70000", "--port"),
        ("--name a", "looks like a@localhost"),
        ("--peers a@b,c", "'c' is not a node's address"),
        ("--grace 1e99", "--grace is a number of seconds"),
        ("--gateway goldchase", "GAME=PORT"),
        ("--set map=x", "GAME.KEY=VALUE"),
        ("--limit rooms=1", "one of connections, per-address"),
        ("--limit chat=0", "from 1 to"),
        ("--limit loopback=1", "yes or no"),
        ("--proxy nginx", "an address or a network"),
        ("--public-url example.org", "looks like https://"),
        ("--cookie-file /nonexistent", "Can't use the cookie file"),
        ("--cookie=", "The cookie is empty"),
        ("--cookie x --cookie-file y", "not both"),
        ("--tls-key k", "needs --tls-cert"),
        ("--tls-cert /nonexistent", "Can't read /nonexistent"),
        (f"--tls-cert {__file__}", "not a PEM certificate"),
        ("--link-cert c", "needs both"),
        ("--log-format xml", "'plain', 'json'"),
    ],
)
def test_a_wrong_flag_gets_one_sentence(tictac, flags, words):
    (line,) = tictac(*flags.split()).splitlines()
    assert line.startswith("tictac: ")
    assert words in line


@pytest.mark.parametrize("days", ["1e99", "inf"])
def test_tournaments_can_be_held_however_long_matches_are_kept(tictac, embed, days):
    given = tictac("--keep-archived", days, "--keep-finished", days)
    node = embed(keep_archived=given.keep_archived, keep_finished=given.keep_finished)
    for organiser in member(node, "ana"), node.player("bob"):
        organiser.ok("TRN", "new", "tictactoe", "format=swiss")


def test_every_flag_is_an_environment_variable():
    for name in ("node", "cluster"):
        for flag in typer.main.get_command(app).commands[name].params:
            expected = "TICTAC_" + flag.opts[0][2:].upper().replace("-", "_")
            assert flag.hidden or flag.envvar == expected


def test_variables_mean_what_flags_do_and_flags_win(tictac, monkeypatch, tmp_path):
    by_flags = tictac(
        *["--name", "a@h:1", "--peers", "b@h", "--peers", "c@h", "--discover", "--grace", 1],
        *["--limit", "chat=3,matches=4", "--set", "g.map=/my maps/a", "--set", "g.k=v"],
        *["--game", "my game.py", "--game", "nim.py"],
    )
    variables = {"NAME": "a@h:1", "PEERS": "b@h, c@h", "DISCOVER": "yes", "GRACE": "1"}
    variables |= {"LIMIT": "chat=3 matches=4", "SET": "g.map=/my maps/a g.k=v"}
    variables |= {"GAME": "my game.py:nim.py"}
    for name, value in variables.items():
        monkeypatch.setenv(f"TICTAC_{name}", value)
    (tmp_path / "cookie").write_text("from a file\n")

    assert tictac() == by_flags
    assert tictac("--grace", 2).grace == 2
    assert tictac("--cookie-file", tmp_path / "cookie").cookie == "from a file"


def test_what_cannot_be_opened_gets_one_sentence(cluster):
    def complaint(*flags):
        place = ["--name", f"a@127.0.0.1:{free_port()}", "--port", free_port()]
        return sentence(cluster.run("node", *place, *flags))

    with socket.create_server(("127.0.0.1", port := free_port())):
        assert f"Port {port} is already in use" in complaint("--port", port)
        assert "choose another for --gateway" in complaint("--gateway", f"scotland={port}")
    assert "no gateway for chess" in complaint("--gateway", f"chess={port}")
    assert __file__ in complaint("--data", __file__)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly(cluster, how):
    node = cluster.add("a", store="sqlite").start()
    ana = node.player("ana")
    node.process.send_signal(how)
    assert ana.update("closing")["reason"] == "draining"
    eventually(lambda: node.process.send_signal(how) or not node.running)  # Impatience is harmless.
    assert node.stop() == 0
    assert "Traceback" not in node.log


def test_nodes_of_one_machine_start_with_no_flags_and_join_unaided(network):
    here = network.host()
    del here.environment["TICTAC_COOKIE"]
    assert here.launch("node").started().log.splitlines()[1:] == [
        "Play:  telnet 127.0.0.1 8000   then type CON yourname, and HLP.",
        "Or open http://127.0.0.1:8000 in a browser.",
        "Only this machine can connect. To let others in, add --bind 0.0.0.0.",
        "Add a node with: tictac node --name other@127.0.0.1 --peers tictac@127.0.0.1",
    ]
    other = here.launch("node", "--name", "other@127.0.0.1", "--peers", "tictac@127.0.0.1")

    assert "Port 8000 is taken, so this node uses 8001." in other.started().log
    eventually(lambda: here.states() == {"tictac": "up", "other": "up"})
    assert "A node called other is running" in sentence(here.run("node", "--name=other@localhost"))
    assert "not an address of this machine" in sentence(here.run("node", "--name=a@10.9.0.7"))
    assert "The host name nowhere is unknown" in sentence(here.run("node", "--name=a@nowhere"))


def test_start_up_says_where_other_machines_can_connect_or_why_not(network):
    one, two = network.host(), network.host()
    shut = two.node("--name", "b@twin", "--peers", f"tictac@{one.address}")
    banner = one.node("--bind", "0.0.0.0").started().log

    assert "twin resolves to loopback here, but 10.9.0.1 does not" in shut.started().log
    assert "Only this machine can connect." in shut.log
    assert "telnet 10.9.0.1 8000" in banner
    assert "Other machines can connect, to 10.9.0.1." in banner
    assert "--peers tictac@10.9.0.1\n" in banner
    assert two.connect("10.9.0.1").say("PNG 1").text == "OK 1"
