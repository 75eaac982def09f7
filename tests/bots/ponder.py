"""A game file for thinking processes, whose bot does as the view's caption says."""

import os
import time
from pathlib import Path

from tictac import Action, View
from tictac.games import tictactoe


class Ponder(tictactoe.TicTacToe):
    name = "ponder"
    caption = ""

    def configure(self, key, value):
        self.caption = value

    def view(self, state, seat):
        return View(caption=self.caption)

    def suggest(self, view, seat, actions, chance):
        print("A game may print.", flush=True)
        order, _, folder = view.caption.partition(" ")
        if order == "raise":
            raise RuntimeError
        if order == "exit":
            os._exit(1)
        if order == "wait":
            Path(folder, "thinking").touch()
            deadline = time.monotonic() + 60
            while not Path(folder, "go").exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            return actions[-1]
        return Action(str(os.getpid()))
