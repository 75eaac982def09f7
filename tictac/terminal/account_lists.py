"""The lists of a member's own: devices, notifications and blocked names."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tictac.client import Channel, Device, Page
from tictac.protocol.names import MAX_NAME
from tictac.terminal.dates import day
from tictac.terminal.forms import Form, Menu, required, text_field
from tictac.terminal.lists import ListScreen, enter_does, titled
from tictac.terminal.running import attempt, tell
from tictac.widgets import plain
from tictac.widgets.text import TARGET


class DevicesScreen(ListScreen[Device]):
    """The member's devices: one for each login by password. A computer's terminals share one."""

    BINDINGS: ClassVar[list[BindingType]] = [enter_does("Log out")]

    def heading(self) -> Text:
        return titled("Devices", self.client.name)

    def columns(self) -> Sequence[str]:
        return "Logged in", "Last used", "Device"

    async def fetch(self, after: str | None) -> Page[Device]:
        return Page((await self.client.account.info()).devices)

    def cells(self, item: Device) -> Sequence[str | Text]:
        label = plain(item.label or "no name") + Text(" (this one)" * item.current, "dim")
        return day(item.created), day(item.used), label

    async def pick(self, item: Device) -> None:
        if item.current:
            return tell(self.app, "To log this one out, choose Log out in your account's menu.")
        question = f"{item.label or 'That device'} will need the password again."
        if await self.app.push_screen_wait(Menu("Log out", {"yes": "Log it out"}, question)):
            await self.client.account.log_out(item.id)
            self.reload()
        return None


class NoticesScreen(ListScreen[Channel]):
    """The channels for notices that the operator has set up. Web Push is only for browsers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        enter_does("On or off"),
        Binding("t", "test", "Send a test"),
    ]

    if_empty = "The host has set up no channels. A browser can still get this club's notifications."

    def heading(self) -> Text:
        return titled("Notifications", "of slow turns and challenges, while you are away")

    def columns(self) -> Sequence[str]:
        return "Channel", "State", "Goes to"

    async def fetch(self, after: str | None) -> Page[Channel]:
        return Page(await self.client.notices.channels())

    def cells(self, item: Channel) -> Sequence[str | Text]:
        target = item.address or (f"your {item.needs}" if item.needs else "the whole club")
        return item.name, plain("on", TARGET) if item.on else plain("off", "dim"), target

    async def pick(self, item: Channel) -> None:
        notices, address = self.client.notices, text_field(most=254)

        async def send() -> bool:
            await notices.turn_on(item.name, required(address, f"Type your {item.needs}."))
            return True

        if item.on:
            await notices.turn_off(item.name)
        elif item.needs:
            await self.app.push_screen_wait(
                Form("Turn on", "", {f"Your {item.needs}": address}, send)
            )
        else:
            await notices.turn_on(item.name)
        self.reload(self.row)

    def action_test(self) -> None:
        async def test() -> None:
            await self.client.notices.send_test()
            tell(self.app, "A test is on its way.")

        attempt(self.app, test)


class BlockedScreen(ListScreen[str]):
    """The names from which the member gets no chat, challenges or rematch offers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        enter_does("Unblock"),
        Binding("n", "add", "Block a name"),
    ]

    if_empty = "You have blocked nobody."

    def heading(self) -> Text:
        return titled("Blocked names", "their chat, challenges and rematch offers don't reach you")

    def columns(self) -> Sequence[str]:
        return ["Name"]

    async def fetch(self, after: str | None) -> Page[str]:
        return Page(sorted((await self.client.account.info()).blocked))

    def cells(self, item: str) -> Sequence[str | Text]:
        return [item]

    async def pick(self, item: str) -> None:
        await self.client.account.unblock(item)
        self.reload(self.row)

    def action_add(self) -> None:
        name = text_field(most=MAX_NAME)

        async def send() -> bool:
            await self.client.account.block(required(name, "Type a name."))
            return True

        self.change(lambda: self.app.push_screen_wait(Form("Block", "", {"Name": name}, send)))
