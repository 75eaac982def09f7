"""Games that come as files."""

import signal
import subprocess

import pytest

from tests.support.examples import CONNECT_FOUR_FILE, CRAZY_EIGHTS_FILE
from tests.support.nodes import TICTAC, free_port
from tests.support.players import Player
from tictac.plugins import games_in, load_games
from tictac.system.errors import OperatorError

SOURCE = CONNECT_FOUR_FILE.read_text()


def test_a_files_game_has_bots_and_replays_and_survives_a_kill(cluster):
    (node,) = cluster.start("a", "--game", CRAZY_EIGHTS_FILE, store="sqlite")
    ana = node.player("ana")
    ana.ok("MOD", "json")
    match = ana.ok("NEW", "eights").match
    ana.ok("BOT", match)
    ana.ok("BOT", match, "level=strong")
    dealt = ana.ok("BGN", match)
    node.kill()
    ana = node.start().player("ana", ana.token)
    ana.ok("MOD", "json")
    state = ana.ok("OBS", match)
    assert (state["zones"], state["actions"]) == (dealt["zones"], dealt["actions"])
    for _ in range(2000):
        if state["phase"] == "finished":
            break
        if state["actions"]:
            state = ana.ok("PLA", match, state["actions"][0]["move"].lower())
        else:
            state = ana.update("stateChanged", seq=state["seq"] + 1)
    assert len(state["winners"]) == 1
    history = ana.ok("HIS", match)
    assert history["total"] == state["seq"] + 1
    assert history["steps"][4]["move"] == dealt["actions"][0]["move"]  # As listed, not as typed.


def test_tictac_cluster_serves_a_file_and_its_strong_bot_blocks(cluster):
    port = free_port()
    command = [*TICTAC, "cluster", "--nodes", "1", "--port", str(port), "--store", "memory"]
    command += ["--name", f"n@127.0.0.1:{free_port()}", "--game", CONNECT_FOUR_FILE.name]
    with subprocess.Popen(
        command, cwd=CONNECT_FOUR_FILE.parent, env=cluster.environment, stdout=subprocess.PIPE
    ) as process:
        try:
            assert b"is up" in process.stdout.readline()
            cluster.players.append(ana := Player(port).log_in("ana"))
            ana.ok("MOD", "board")
            ana.ok("NEW", "connect4")
            ana.ok("BOT", ".", "level=strong")
            ana.ok("PLA", ".", "4")
            assert len(ana.update("stateChanged", turn="ana")["played"]) == 2
            assert "# 1 2 3 4 5 6 7" in [line.text for line in ana.heard]
        finally:
            process.send_signal(signal.SIGTERM)


def test_a_node_that_lacks_a_game_is_never_given_its_matches(cluster):
    a, b = cluster.launch([cluster.add("a", "--game", CONNECT_FOUR_FILE), cluster.add("b")])
    ana, bob = b.player("ana"), b.player("bob")
    made = [ana.ok("NEW", "connect4") for _ in range(20)] + [ana.ok("QUE", "connect4")]
    assert {reply["node"] for reply in made} == {"a"}
    bob.ok("ACC", made[0].match)
    assert ana.ok("PLA", made[0].match, "4")["played"] == "4"
    a.kill()
    assert bob.ask("NEW", "connect4").code in ("no_such_game", "unavailable", "unknown_outcome")
    assert b.reports()["b"]["matches"] == 0


def test_a_rule_that_raises_costs_one_error_and_logs_its_traceback(cluster, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE.replace("int(move) - 1", "int(move) - 1 + 0 // (int(move) - 7)"))
    (node,) = cluster.start("a", "--game", file)
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", match := ana.ok("NEW", "connect4").match)
    assert ana.ask("PLA", match, "7").code == "internal"
    assert "division" not in ana.heard[-1].text
    assert ana.ok("PLA", match, "6")["played"] == "6"
    assert bob.update("stateChanged")["seq"] == "2"
    assert node.log.count("ZeroDivisionError") == 1
    assert f'File "{file}", line' in node.log


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("-> State:\n        return State()", "-> State\n", "line 29: expected ':'.$"),
        ("Seat, Setup", "Seat, Setpu", "line 6: ImportError.*Setpu"),
        ("7, 6", "7, SIX", "line 8: NameError"),
        ("COLS, ROWS = 7, 6", "raise SystemExit", "line 8: SystemExit"),
        ("(Game[State, str])", "", "defines no subclass of tictac.Game"),
        ("def view", "def veiw", "ConnectFour needs view"),
        ("def play", "def move", "ConnectFour needs play or evaluate"),
        ('name = "connect4"', "", "ConnectFour needs a name"),
        ('"connect4"', '"Connect 4"', "ConnectFour needs a name"),
        ('"connect4"', "4", "ConnectFour needs a name"),
        ('"connect4"', '"tictactoe"', "there is a game called tictactoe already"),
        ('"Connect Four"', '"Connect Four",', "ConnectFour.title: Expected `str`, got `array`"),
        ("open_information = True", "min_seats = 3", "min_seats <= max_seats"),
        ("open_information = True", "pacing = 'rounds'", "such as Pacing.TURNS"),
        ("open_information = True", "options = ['size']", "ConnectFour.options: Expected `object`"),
    ],
)
def test_a_broken_file_gets_a_message_that_helps(tmp_path, old, new, complaint):
    assert old in SOURCE
    file = tmp_path / "mine.py"
    file.write_text(SOURCE.replace(old, new, 1))
    with pytest.raises(OperatorError, match=rf"mine\.py.*{complaint}"):
        load_games({}, [file])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_as_windows_does(tmp_path, encoding):
    file = tmp_path / "my game.py"
    file.write_text(SOURCE.replace("Connect Four", "Fünf"), encoding, newline="\r\n")
    assert [game.title for game in games_in(file)] == ["Fünf"]


def test_a_file_in_another_encoding_is_told_so(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE.replace("Connect Four", "Fünf"), "cp1252")
    with pytest.raises(OperatorError, match=r"line 26.*Save it as UTF-8"):
        games_in(file)


def test_chess_without_its_library_is_missing_and_names_the_extra(monkeypatch):
    for module in ("tictac.plugins", "tictac.games.chess"):
        monkeypatch.setattr(f"{module}.find_spec", lambda name: None)
    with pytest.raises(OperatorError, match=r"tictac-server\[chess\]"):
        load_games({("chess", "stockfish"): "off"})
