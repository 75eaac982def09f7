"""Helpers that read a Textual app's screen as its user sees it."""

import contextlib

from textual.app import App

from tests.client.support import until
from tictac.client import State
from tictac.widgets import TableView, TurnLine

BASE = State(
    match="m",
    game="g",
    seq=1,
    phase="playing",
    players={"a": "ana", "b": "bob"},
    seats=["a", "b"],
    seat_numbers={"a": 0, "b": 1},
    seat=0,
    capacity=2,
    turn=["a"],
)


class TableApp(App):
    def __init__(self):
        super().__init__()
        self.table, self.turn, self.played = TableView(), TurnLine(), []

    def compose(self):
        yield from (self.table, self.turn)

    def show(self, state):
        self.table.show(state)
        self.turn.show(state)

    def on_move_chosen(self, event):
        self.played += [action.move for action in event.actions]


@contextlib.asynccontextmanager
async def showing(state, size=(80, 24)):
    app = TableApp()
    async with app.run_test(size=size) as pilot:
        app.show(state)
        app.table.take_focus()
        await pilot.pause()
        yield app, pilot


def shown(app):
    """The text on the screen, a string a line."""
    return [strip.text for strip in app.screen._compositor.render_strips()]


async def sees(app, text):
    try:
        await until(lambda: any(text in line for line in shown(app)))
    except TimeoutError:
        raise AssertionError("\n".join([f"{text!r} is not in:", *shown(app)])) from None


async def click_on(pilot, text):
    await sees(pilot.app, text)
    y, line = next((y, line) for y, line in enumerate(shown(pilot.app)) if text in line)
    await pilot.click(offset=(line.index(text), y))
