"""A browser tab, used as a person would: by what it shows and what its controls are called."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect

from tests.support.players import PATIENCE, eventually

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

# To preload styles, axe would copy them inline, which the content security policy refuses.
AXE = {"resultTypes": ["violations"], "preload": False}
VIOLATIONS = "async (options) => (await axe.run(options)).violations"

OUT_OF_SIGHT = """() => [...document.querySelectorAll(".table :is(.card, .board, button, input)")]
    .filter((it) => it.checkVisibility())
    .filter((it) => {
        const { bottom, right } = it.getBoundingClientRect();
        const list = it.closest(".choices, .chips");
        const clipped = list && list.scrollHeight > list.clientHeight;
        return clipped || bottom + scrollY > innerHeight || right + scrollX > innerWidth;
    })
    .map((it) => it.outerHTML.slice(0, 100))"""

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

INTERRUPTED = "net::ERR_NETWORK_CHANGED"
OUTAGE = re.compile("WebSocket|Failed to load resource: net::")
"""How Chromium itself reports a connection that fails."""

expect.set_options(timeout=PATIENCE * 1000)


def _is_from_relay(message):
    """A test's relay can't tell that the node is closing the socket to which it passes a line.

    The same error from one of the page's own scripts is a fault.
    """
    return "already in CLOSING" in message.text and not message.location["url"].endswith(".js")


class Tab:
    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.expects_outage = False
        self._interrupted = False
        self._faults = []
        self.page.on("pageerror", lambda error: self._faults.append(error.stack or str(error)))
        self.page.on("console", self._hear)
        self.headline = self.page.locator(".headline")
        self.caption = self.page.locator(".caption")
        self.sign = self.page.locator("#connection")
        self.log = self.page.get_by_role("log", name="Messages")
        self.events = self.page.get_by_role("log", name="What has happened")
        self.form = self.page.locator("form.filling")
        self.toasts = self.page.locator("#toasts")
        self.challenges = self.page.get_by_role("complementary", name="Challenges")
        self.my_matches = self.region("Your matches").get_by_role("listitem")
        self.players = self.page.get_by_role("list", name="Players")

    def _hear(self, message):
        if INTERRUPTED in message.text:
            self._interrupted = True
        elif message.type in ("error", "warning") and not _is_from_relay(message):
            self._faults.append(message.text)

    def faults(self):
        """Uncaught exceptions and console errors, among them whatever the policy has refused."""
        return [it for it in self._faults if not (self.expects_outage and OUTAGE.match(it))]

    def forget_faults(self):
        self._faults.clear()

    def visit(self, node, route=""):
        return self.open(f"http://127.0.0.1:{node.port}/{route}")

    def open(self, url):
        return self._load(lambda: self.page.goto(url))

    def reload(self):
        return self._load(self.page.reload)

    def _load(self, navigate):
        """Chromium drops its requests whenever an interface comes or goes, as containers' do."""
        for _ in range(5):
            self._interrupted = False
            try:
                navigate()
            except Error as error:
                if INTERRUPTED not in error.message:
                    raise
                continue
            if not self._interrupted:
                return self
            navigate = self.page.reload
        raise AssertionError("the machine's network never held still")

    def until(self, condition):
        """Wait for what a route handler or a listener notes. They run only in calls to the page."""
        return eventually(lambda: self.page.evaluate("true") and condition())

    def await_layout(self):
        """A table is measured in the frame after a change, and fits its zones in the next one."""
        self.page.evaluate(TWO_FRAMES)

    def log_in(self, name):
        self.page.get_by_label("Your name", exact=True).fill(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#who")).to_have_text(name)
        return self

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name, within=None):
        scope = self.region(within) if within else self.page
        return scope.get_by_role("button", name=name, exact=True)

    def start(self, title, way):
        """Press one of a game's buttons in the lobby, and give the new match's id."""
        self.button(way, within=title).click()
        return self.match

    def create(self, title, against="anybody", role=None, clock=None, talk=False, **options):
        self.region(title).get_by_role("button", name=re.compile("^(Options|Custom)$")).click()
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_label("Play with").select_option(against)
        if clock := "move" if "Seconds" in options else clock:
            dialog.get_by_role("combobox", name="Clock").select_option(clock)
        if role:
            self.page.get_by_label("Your role").select_option(role)
        if talk:
            dialog.get_by_label("Observers may talk").check()
        for key, value in options.items():
            dialog.get_by_label(re.compile(f"^{key}")).fill(str(value))
        dialog.locator("button.primary").click()
        return self.match

    def join(self, host):
        self.page.get_by_role("link", name=re.compile(f"^Join .* with {host}")).click()
        return self.match

    @property
    def match(self):
        expect(self.headline).to_be_visible()
        return re.search(r"#/match/(\w+)", self.page.evaluate("location.hash"))[1]

    @property
    def invitation(self):
        return self.page.get_by_label("Invitation link").input_value()

    def cell(self, name):
        return self.page.get_by_role("gridcell", name=re.compile(f"^{name}, "))

    def move(self, name):
        """Wait until a cell is a legal move, and click it."""
        self.page.get_by_role("gridcell", name=re.compile(f"^{name}, .*legal move$")).click()

    def spot(self, name):
        """A place, a link or a marker of a map, once it can be played or picked."""
        named = re.compile(f"^{re.escape(str(name))}(,|$)")
        return self.page.locator(".map").get_by_role("button", name=named)

    def say(self, text):
        self.page.get_by_label("Message", exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def barriers(self):
        """What axe finds on the page, in the light theme and in the dark."""
        found = []
        self.page.emulate_media(reduced_motion="reduce")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        for _ in range(2):
            self.page.locator("#theme").dispatch_event("click")
            violations = self.page.evaluate(VIOLATIONS, AXE)
            found += [(it["id"], node["html"][:200]) for it in violations for node in it["nodes"]]
        return found

    def tab_to(self, control):
        """Press Tab until a control has the focus."""
        expect(control).to_be_visible()
        for _ in range(20):
            if control.evaluate("it => it === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reached {control}")
