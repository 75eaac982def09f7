"""Runs the club's commands in the background, and tells the player how they went."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App

from tictac.client import Disconnected, Refused
from tictac.widgets import plain


def tell(app: App[Any], text: str) -> None:
    app.notify(plain(text).plain, markup=False)


def attempt(app: App[Any], work: Callable[[], Awaitable[object]]) -> None:
    """`work` may wait for dialogs. A refusal is shown."""

    async def run() -> None:
        try:
            await work()
        except (Refused, Disconnected) as refusal:
            app.notify(plain(refusal.reason).plain, severity="error", markup=False)

    app.run_worker(run())
