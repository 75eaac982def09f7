"""A browser tab, used as a person would: by what it shows and what its controls are called."""

import re

from playwright.sync_api import Error, expect

from tests.support.players import PATIENCE

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

INTERRUPTED = "net::ERR_NETWORK_CHANGED"
OUTAGE = re.compile("WebSocket|Failed to load resource: net::")
"""How Chromium itself reports a connection that fails."""

expect.set_options(timeout=PATIENCE * 1000)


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
        self.log = self.page.get_by_role("log")
        self.players = self.page.get_by_role("list", name="Players")

    def _hear(self, message):
        if INTERRUPTED in message.text:
            self._interrupted = True
        elif message.type in ("error", "warning"):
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

    def log_in(self, name):
        self.page.get_by_label("Your name", exact=True).fill(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#who")).to_have_text(name)
        return self

    def button(self, name, within=None):
        scope = self.page.get_by_role("region", name=within, exact=True) if within else self.page
        return scope.get_by_role("button", name=name, exact=True)

    def start(self, title, way):
        """Press one of a game's buttons in the lobby, and give the new match's id."""
        self.button(way, within=title).click()
        return self.match

    def create(self, title, against="anybody", **options):
        self.button("Options", within=title).click()
        self.page.get_by_label("Play with").select_option(against)
        for key, value in options.items():
            self.page.get_by_role("dialog").get_by_label(re.compile(f"^{key}")).fill(str(value))
        self.button("Create").click()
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

    def say(self, text):
        self.page.get_by_label("Message", exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def tab_to(self, control):
        """Press Tab until a control has the focus."""
        expect(control).to_be_visible()
        for _ in range(20):
            if control.evaluate("it => it === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reached {control}")
