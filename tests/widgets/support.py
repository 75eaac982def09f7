"""Looking at a Textual app as its user does."""

from tests.client.support import until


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
