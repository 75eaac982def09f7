"""The command, and its page in a browser."""

import contextlib
import re
import subprocess

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.dev.games import FREE, PEBBLES, when_taking
from tests.support.examples import EXAMPLES
from tests.support.nodes import TICTAC, environment, free_port


class DevProcess:
    def __init__(self, file, *flags):
        self.file, command = file, [*TICTAC, "dev", file, *flags]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment(file.parent)
        )
        self.url = re.search(r"http://\S+", self.process.stdout.readline())[0]

    def close(self):
        self.process.terminate()
        self.process.communicate(timeout=30)


@pytest.fixture
def launch(tmp_path):
    with contextlib.ExitStack() as stack:

        def start(source, port=0):
            (file := tmp_path / "pebbles.py").write_text(source, "utf-8")
            return stack.enter_context(contextlib.closing(DevProcess(file, "--port", str(port))))

        yield start


def seat(tab, name):
    return tab.page.get_by_role("region", name=name, exact=True)


def captions(tab, text):
    expect(tab.caption).to_have_text([text] * 3)


def test_it_listens_on_loopback_alone_and_leaves_no_process(launch, cluster):
    dev = launch(PEBBLES, port := free_port())
    assert dev.url == f"http://127.0.0.1:{port}/"
    process = psutil.Process(dev.process.pid)
    assert [tuple(it.laddr) for it in process.net_connections()] == [("127.0.0.1", port)]
    assert "already in use" in cluster.run("dev", dev.file, "--port", port).stderr
    assert "There is no file" in cluster.run("dev", dev.file.with_name("none.py")).stderr
    workers = process.children()
    dev.process.terminate()
    assert dev.process.wait(30) == 0
    assert workers and not any(worker.is_running() for worker in workers)


def test_an_author_plays_breaks_mends_and_copies_a_game(launch, browse):
    dev = launch(PEBBLES + "(")
    tab = browse(permissions=["clipboard-read", "clipboard-write"]).open(dev.url)
    problem = tab.page.get_by_role("region", name="Problem")
    expect(problem).to_contain_text("SyntaxError: '(' was never closed")

    dev.file.write_text(when_taking(2, "raise KeyError('<b>pile</b>')"))
    seat(tab, "ana").get_by_role("button", name="take 3").click()
    captions(tab, "7 left")
    tab.page.keyboard.press("2")
    expect(problem.get_by_role("heading")).to_have_text("Step 2 fails: bob: take 2")
    expect(problem.locator("mark")).to_contain_text("raise KeyError('<b>pile</b>')")

    dev.file.write_text(PEBBLES)
    captions(tab, "5 left")
    expect(problem).to_be_hidden()
    tab.button("State").click()
    tab.button("Back").click()
    expect(tab.page.get_by_role("group", name="The state")).to_contain_text("left=7")
    tab.page.keyboard.press("PageDown")
    captions(tab, "5 left")
    tab.button("Test").click()
    tab.button("Copy as a test").click()
    expect(tab.page.get_by_text("The test is copied.")).to_be_visible()
    assert 'table.play("bob", "take 2")' in tab.page.evaluate("navigator.clipboard.readText()")

    dev.file.write_text(PEBBLES.replace("(1, 2, 3)", "(1, 3)"))
    expect(problem.get_by_role("heading")).to_have_text("Step 2 no longer plays: bob: take 2")
    tab.button("Play on from here").click()
    for name in ("ana", "bob"):
        tab.page.get_by_label(f"Who plays {name}").select_option("Random bot")
    expect(seat(tab, "Observer")).to_contain_text(" won")


def test_a_key_moves_only_the_chosen_seat_and_telnet_takes_typed_moves(launch, browse):
    tab = browse().open(launch(FREE).url)
    tab.button("Set-up").click()
    tab.page.get_by_label("Pebbles in the heap").fill("20")
    tab.button("Start again").click()
    captions(tab, "20 left")
    tab.button("Moves").click()
    tab.page.get_by_label("Layout").select_option("Side by side")
    tab.button("bob").click()
    tab.page.keyboard.press("2")
    captions(tab, "18 left")

    tab.page.get_by_label("As telnet").check()
    typed = tab.page.get_by_label("A move by ana")
    typed.fill("take 7")
    typed.press("Enter")
    expect(tab.page.locator("#toasts")).to_contain_text("You can play: take 1")
    expect(typed).to_have_value("take 7")
    typed.fill("take 1")
    typed.press("Enter")
    expect(seat(tab, "Observer").locator(".dev-terminal")).to_contain_text("left=17")
    steps = tab.page.get_by_role("list", name="Steps so far").get_by_role("listitem")
    expect(steps).to_have_text(["0The start", "1bob: take 2", "2ana: take 1"])


def test_the_page_returns_when_the_command_is_started_again(launch, browse):
    dev = launch(PEBBLES, port := free_port())
    tab = browse().open(dev.url)
    tab.expects_outage = True
    captions(tab, "10 left")
    dev.close()
    expect(tab.page.locator("#status")).to_contain_text("has stopped")
    launch((EXAMPLES / "connect_four.py").read_text("utf-8"), port)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Connect Four")


def test_a_refused_move_keeps_its_blanks_and_axe_finds_nothing(launch, browse):
    dev = launch(source := (EXAMPLES / "lanterns.py").read_text("utf-8"))
    tab = browse(reduced_motion="reduce").open(dev.url)
    ana = seat(tab, "ana")
    clue = ana.get_by_role("textbox", name="Clue")
    clue.fill("two words")
    ana.get_by_role("button", name="Give the clue").click()
    expect(tab.page.locator("#toasts")).to_contain_text("one word")
    expect(clue).to_have_value("two words")
    clue.fill("ocean")
    clue.press("Enter")
    expect(seat(tab, "cy").get_by_role("button", name="cy")).to_have_attribute(
        "aria-pressed", "true"
    )

    def violations():
        # To preload style sheets, axe would add inline ones, which the policy refuses.
        found = Axe().run(tab.page, options={"preload": False}).response["violations"]
        return [(it["id"], [node["target"] for node in it["nodes"]]) for it in found]

    assert violations() == []
    tab.page.get_by_label("Layout").select_option("Side by side")
    tab.button("Set-up").click()
    assert violations() == []
    dev.file.write_text(source.replace("count=int(count)", "count=int(word)"), "utf-8")
    expect(tab.page.get_by_role("region", name="Problem")).to_contain_text("ValueError")
    tab.page.get_by_label("As telnet").check()
    tab.button("State").click()
    tab.button("Switch between light and dark").click()
    assert violations() == []


def test_a_picture_is_drawn_and_drawn_again_when_it_is_saved(launch, browse, tmp_path):
    (tmp_path / "art").mkdir()
    picture, drawing = tmp_path / "art" / "galet é.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>'
    picture.write_text(drawing)
    zones = "zones=[Zone('Heap', [Card('pebble', picture='galet é.svg')])], caption="
    source = PEBBLES.replace("Action, ", "Action, Card, Zone, ").replace("caption=", zones)
    tab = browse().open(launch(source.replace("max_seats", "pictures = 'art'; max_seats")).url)
    expect(tab.page.locator("g.loaded")).to_have_count(3)
    with tab.page.expect_response(lambda it: "galet" in it.url and it.status == 200):
        picture.write_text(f"{drawing}\n")
    expect(tab.page.locator("g.loaded")).to_have_count(3)
