"""The moderators' screen: reports, members, sanctions, invitations and the log."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, TypeAlias

from rich.text import Text
from textual.binding import Binding, BindingType

from tictac.client import Invitation, LogEntry, MemberInfo, Page, Report, Sanction
from tictac.terminal import moderator_forms as forms
from tictac.terminal.dates import day, minute
from tictac.terminal.forms import Menu
from tictac.terminal.lists import PAGE, ListScreen, enter_does

Item: TypeAlias = Report | MemberInfo | Sanction | Invitation | LogEntry

LISTS = {
    "Reports": ("Day", "From", "About", "Text"),
    "Closed": ("Day", "From", "About", "Text"),
    "Members": ("Name", "Since", "Is"),
    "Sanctions": ("Day", "Name", "Is", "By", "Reason"),
    "Invitations": ("Id", "Uses left", "Until", "By", "Note"),
    "Log": ("When", "By", "Action", "Target", "Reason"),
}
OPERATOR = "(operator)"


class ModeratorScreen(ListScreen[Item]):
    """One list at a time. Enter offers what can be done about a row."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "turn(1)", "Lists", key_display="←→", priority=True),
        Binding("left", "turn(-1)", show=False, priority=True),
        enter_does("Act"),
        Binding("n", "by_name", "By name"),
        Binding("i", "invite", "Invite"),
        Binding("l", "turn(0)", "Refresh"),
    ]

    _list = "Reports"

    def heading(self) -> Text:
        tabs = (
            Text(f" {it} ", "reverse" if it == self._list else "dim").on(
                click=f"screen.show('{it}')"
            )
            for it in LISTS
        )
        return Text.assemble(("Moderate   ", "bold"), *tabs)

    def columns(self) -> Sequence[str]:
        return LISTS[self._list]

    async def fetch(self, after: str | None) -> Page[Any]:
        rules = self.client.moderation
        lists: dict[str, Any] = {
            "Reports": rules.reports,
            "Closed": partial(rules.reports, closed=True),
            "Members": rules.members,
            "Sanctions": rules.sanctions,
            "Invitations": rules.invitations,
            "Log": rules.log,
        }
        page: Page[Item] = await lists[self._list](limit=PAGE, after=after)
        return page

    def cells(self, item: Item) -> Sequence[str | Text]:
        if isinstance(item, MemberInfo):
            return item.name, day(item.created), _marks(item, "moderator", "bot", "banned", "muted")
        text = item.text
        if isinstance(item, Report):
            return day(item.at), item.sender + " (guest)" * item.guest, item.name, text
        by = item.by or OPERATOR
        if isinstance(item, Sanction):
            return day(item.at), item.name, _marks(item, "banned", "muted"), by, text
        if isinstance(item, Invitation):
            return item.id, str(item.uses), day(item.expires), by, text
        return minute(item.at), by, item.action, item.target, text

    def detail(self, item: Item) -> str:
        if isinstance(item, Report) and item.match:
            return f"In match {item.match}: {item.text}"
        return "" if isinstance(item, MemberInfo) else item.text

    async def pick(self, item: Item) -> None:
        if (targets := self._targets(item)) and await self._choose(targets):
            self.reload(self.row)

    def action_turn(self, by: int) -> None:
        names = list(LISTS)
        self.action_show(names[(names.index(self._list) + by) % len(names)])

    def action_show(self, name: str) -> None:
        self._list = name
        self.reload()

    def action_by_name(self) -> None:
        self.change(lambda: self._choose(dict.fromkeys((*forms.ON_A_NAME, "abort"), "")))

    def action_invite(self) -> None:
        self.change(lambda: forms.invite(self.app, self.club))

    async def _choose(self, targets: dict[str, str]) -> bool:
        choices = {action: forms.label(action, target) for action, target in targets.items()}
        action = await self.app.push_screen_wait(Menu("Moderate", choices))
        return action is not None and await forms.act(self.app, self.club, action, targets[action])

    def _targets(self, item: Item) -> dict[str, str]:
        """What can be done about a row, and to whom or what."""
        match item:
            case Report():
                close = {"close": str(item.id)} if self._list == "Reports" else {}
                abort = {"abort": item.match} if item.match else {}
                return close | {"mute": item.name, "ban": item.name} | abort
            case MemberInfo() | Sanction():
                actions = ["un" * item.muted + "mute", "un" * item.banned + "ban"]
                return dict.fromkeys(actions + ["reset"] * isinstance(item, MemberInfo), item.name)
            case Invitation():
                return {"withdraw": item.id}
        return {}


def _marks(item: MemberInfo | Sanction, *names: str) -> str:
    return ", ".join(it for it in names if getattr(item, it))
