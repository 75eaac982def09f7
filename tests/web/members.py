"""What a member does in the page."""

from playwright.sync_api import expect

from tests.support.club import PASSWORD


def submit(scope, verb, **fields):
    """Fill in a form's fields, by the first word of their labels, and press its button."""
    for label, value in fields.items():
        scope.get_by_label(label).fill(value)
    scope.locator("form.command").get_by_role("button", name=verb, exact=True).click()


def dialog(tab):
    return tab.page.get_by_role("dialog").last


def link(tab, name):
    return tab.page.get_by_role("link", name=name, exact=True)


def from_menu(tab, name):
    """Press something in the top bar, which a narrow screen keeps in a menu."""
    if tab.button("More").is_visible():
        tab.button("More").click()
    tab.page.locator("#more").get_by_text(name, exact=True).click()


def expect_member(tab, name):
    expect(tab.button(f"{name}: your account")).to_be_visible()
    return tab


def log_in(tab, name, password=PASSWORD):
    """From the first screen of a server that has guests."""
    tab.page.get_by_role("main").get_by_role("button", name="Log in").click()
    submit(dialog(tab), "Log in", Name=name, Password=password)
    return expect_member(tab, name)


def order(tab, verb, subject, reason=""):
    tab.button(f"{verb} {subject}").click()
    submit(dialog(tab), verb, Reason=reason)


def stored(tab):
    return tab.page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
