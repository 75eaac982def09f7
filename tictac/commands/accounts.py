"""CON, REG, PWD and ACT: logging in, and a player's own account."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import asdict, replace

from tictac.accounts.requests import Member, ReadAccount
from tictac.accounts.service import AccountService
from tictac.cluster.messages import Call
from tictac.protocol import commands as cmd
from tictac.protocol.arguments import Arguments, IncompleteError, is_yes
from tictac.protocol.club.archive import ExportAccount
from tictac.protocol.credentials import device_label, new_password, old_password, read_secrets
from tictac.protocol.errors import ProtocolError
from tictac.protocol.listings import render
from tictac.sessions.session import Session

ACT_USAGE = "ACT id [logout [device] | export [after=C] | delete password=P]"


def fill_connect(session: Session, command: cmd.Connect) -> cmd.Connect:
    # If the connection closes in mid-login, this is the name to free again.
    session.caller = replace(session.caller, name=command.name)
    return replace(command, address=session.address) if command.password else command


def parse_register(arguments: Arguments) -> cmd.Register:
    options = read_secrets(arguments, ("password", "invite", "device", "bot"))
    is_bot = is_yes("bot", options.get("bot", "no"))
    if is_bot and "password" in options:
        raise ProtocolError("A bot has a token in place of a password.")
    if not is_bot and "password" not in options:
        raise IncompleteError
    password = "" if is_bot else new_password(options["password"])
    invite, label = options.get("invite", "").strip().lower(), options.get("device", "")
    return cmd.Register(password, invite, device_label(label))


def fill_register(session: Session, command: cmd.Register) -> cmd.Register:
    return replace(command, address=session.address, seats=session.seats(), unasked=session.unasked)


def parse_password(arguments: Arguments) -> cmd.ChangePassword:
    if len(options := read_secrets(arguments, ("old", "new"))) < 2:
        raise IncompleteError
    return cmd.ChangePassword(old_password(options["old"]), new_password(options["new"]))


def fill_password(session: Session, command: cmd.ChangePassword) -> cmd.ChangePassword:
    return replace(command, address=session.address)


def parse_account(
    arguments: Arguments,
) -> cmd.ShowAccount | cmd.LogOutDevice | cmd.DeleteAccount | ExportAccount:
    action, *rest = arguments.words or [""]
    match action.lower():
        case "":
            return cmd.ShowAccount()
        case "logout" if len(rest) <= 1:
            return cmd.LogOutDevice("".join(rest).lower())
        case "export":
            return ExportAccount(replace(arguments, words=rest).options(["after"]).get("after", ""))
        case "delete":
            password = read_secrets(replace(arguments, words=rest), ["password"]).get("password")
            return cmd.DeleteAccount(old_password(password) if password else "")
    raise ProtocolError(f"The form is {arguments.usage}.")


def fill_delete(session: Session, command: cmd.DeleteAccount) -> cmd.DeleteAccount:
    return replace(command, address=session.address, is_playing=bool(session.seats()))


@dataclass
class AccountHandlers:
    """Handles those commands. To CON and REG, the psocket writes the reply."""

    service: AccountService

    async def connect(self, call: Call, command: cmd.Connect) -> None:
        await self.service.logins.connect(call, command)

    async def register(self, call: Call, command: cmd.Register) -> None:
        await self.service.register(call, command)

    async def change_password(self, call: Call, command: cmd.ChangePassword) -> str:
        await self.service.change_password(call.caller, command)
        return ""

    async def log_out(self, call: Call, command: cmd.LogOutDevice) -> str:
        await self.service.log_out(call.caller, command.device)
        return ""

    async def delete(self, call: Call, command: cmd.DeleteAccount) -> str:
        await self.service.delete(call.caller, command)
        return ""

    async def show(self, call: Call, _: cmd.ShowAccount) -> str:
        member, mode = Member.of(call.caller), call.caller.mode
        account = await self.service.logins.records.run(ReadAccount(member))
        write_time = _date if mode == "board" else lambda it: it // 1000
        rows: list[dict[str, Any]] = [
            {
                **asdict(it),
                "created": write_time(it.created),
                "used": write_time(it.used),
                "current": it.id == member.device,
            }
            for it in account.devices
        ]
        fields = {"id": member.account, **asdict(account), "created": write_time(account.created)}
        del fields["devices"]
        words = [it.id for it in account.devices]
        return render(mode, "devices", rows, words, fields, ("id", "label", "used", "current"))


def _date(milliseconds: int) -> Any:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%Y-%m-%d}"
