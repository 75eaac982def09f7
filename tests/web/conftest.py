import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.tabs import DESKTOP, Tab
from tictac.games import chess, go


@pytest.fixture(scope="module")
def chromium():
    """One for each module: while Playwright runs, no other test can have an event loop."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is missing.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a browser: `mia = browse(node, "mia")`. A fault in any of them fails the test."""
    tabs = []

    def open_tab(node=None, name=None, *, beside=None, device=DESKTOP, **settings):
        context = beside.page.context if beside else chromium.new_context(**device, **settings)
        tabs.append(tab := Tab(context))
        if node is not None:
            tab.visit(node)
        return tab.log_in(name) if name else tab

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.faults()]
    for context in chromium.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def club(embed):
    """A node with chess and go."""
    return embed(*chess.games(), *go.games())


@pytest.fixture
def sit(embed, browse):
    """Starts a game for one player, and gives their tab."""

    def sit(game):
        tab = browse(embed(game), "mia")
        tab.start(game.title, "Play")
        return tab

    return sit
