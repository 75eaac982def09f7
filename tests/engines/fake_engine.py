"""An engine that follows a script: fake_engine.py uci|gtp LOG DEAD MOVE...

It logs its process id and each line that it reads. DEAD is its dead stones, or `-` if it has only
the commands that GTP requires. The moves `crash` and `stall` do that, and after the last it passes.
"""

import os
import sys

protocol, log, dead, *moves = sys.argv[1:]
EXTRAS = "time_settings\ntime_left\nfinal_status_list\nset_free_handicap\nkgs-genmove_cleanup"


def note(line):
    with open(log, "a") as file:
        print(line, file=file)


def next_move():
    move = moves.pop(0) if moves else "pass"
    if move == "crash":
        os._exit(3)
    if move == "stall":
        sys.stdin.read()
    return move


def uci(word):
    if word == "go":
        return f"bestmove {next_move()}"
    return {"uci": "uciok", "isready": "readyok"}.get(word, "")


def gtp(word):
    if "genmove" in word:
        return f"= {next_move()}\n"
    answers = {"list_commands": "play\n" + EXTRAS * (dead != "-"), "final_status_list": dead}
    return "? unknown command\n" if word == "uci" else f"= {answers.get(word, '').strip()}\n"


note(f"pid {os.getpid()}")
print("A banner, as many engines have", flush=True)
for line in sys.stdin:
    note(line.strip())
    if answer := (uci if protocol == "uci" else gtp)(line.split()[0]):
        print(answer, flush=True)
