"""What hands do on a board, and where things are on the screen."""

from playwright.sync_api import expect

from tests.support.players import eventually


def middle(locator):
    box = eventually(locator.bounding_box)  # It has none in the instant in which it is redrawn.
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(tab, origin, to):
    """With the mouse, from one named cell to another."""
    mouse = tab.page.mouse
    mouse.move(*middle(tab.cell(origin)))
    mouse.down()
    mouse.move(*middle(tab.cell(to)), steps=3)
    mouse.up()


def swipe(tab, origin, to):
    """With a finger, from one named cell to another. The browser decides whether that scrolls."""
    (x, y), (end_x, end_y) = middle(tab.cell(origin)), middle(tab.cell(to))
    session = tab.page.context.new_cdp_session(tab.page)
    for step in range(7):
        point = {"x": x + (end_x - x) * step / 6, "y": y + (end_y - y) * step / 6}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


def play(tab, *cells):
    """Wait for the turn, and click cells."""
    expect(tab.headline).to_have_text("Your move")
    for cell in cells:
        tab.cell(cell).click()


def listed_moves(tab):
    return tab.page.get_by_role("list", name="Moves so far").locator("bdi")


def seat_of(tab, name):
    return tab.players.get_by_role("listitem").filter(has_text=name)
