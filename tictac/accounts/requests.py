"""What accounts ask of the records. Names are folded, and no secret is here but as a hash."""

from typing import Literal

from msgspec import Struct

from tictac.cluster.messages import Caller
from tictac.store.records.request import RecordsRead, RecordsWrite

WRONG_LOGIN = "The name or the password is wrong."
BANNED = "A moderator has banned you from this server."


class Member(Struct, frozen=True):
    """Who makes a request. Its query checks that the device is still logged in."""

    account: str
    device: str

    @classmethod
    def of(cls, caller: Caller) -> "Member":
        return cls(caller.player, caller.device.partition("/")[0])


class NewDevice(Struct, frozen=True):
    id: str
    token: str
    label: str
    address: str


class LoginQuestion(Struct, frozen=True):
    """A guest with this id, an account's device, or whoever has an account's token."""

    name: str
    player: str = ""
    device: str = ""
    token: str = ""


class LoginVerdict(Struct, frozen=True):
    """The answer to a LoginQuestion. For an account, it has the registered name, id and device."""

    outcome: Literal["ok", "name_taken", "revoked", "banned"]
    as_of: int
    """How many writes the records had had."""
    name: str = ""
    account: str = ""
    device: str = ""
    muted: bool = False
    blocked: list[str] = []
    is_rarely_used: bool = False
    """Whether the device's time of last use is out of date."""


class CheckLogins(RecordsRead[list[LoginVerdict]], frozen=True):
    logins: list[LoginQuestion]


class ChangedNames(Struct, frozen=True):
    as_of: int
    names: list[str] | None
    """None if there are too many, or the earliest are no longer known."""


class ReadChanges(RecordsRead[ChangedNames], frozen=True):
    """The names that have been changed since the write whose number is `after`."""

    after: int


class CheckSignup(RecordsRead[None], frozen=True):
    """Raises if CreateAccount would. `invite` is None where none is needed."""

    name: str
    """As it is written."""
    player: str
    invite: str | None
    address: str
    """Empty if the limit on new accounts does not apply."""


class CreateAccount(RecordsWrite[LoginVerdict], frozen=True):
    signup: CheckSignup
    password: str
    """Empty for a bot."""
    device: NewDevice


class ReadPassword(RecordsRead[str], frozen=True):
    """An account's password hash, unless that address has no guess left."""

    name: str
    address: str


class Guess(Struct, frozen=True):
    """A password that has been compared with the hash `against`."""

    name: str
    address: str
    against: str
    is_right: bool


class LogInByPassword(RecordsWrite[LoginVerdict | None], frozen=True):
    """Gives None, and counts the guess, if it was wrong. So do the next two."""

    guess: Guess
    device: NewDevice


class SetPassword(RecordsWrite[bool | None], frozen=True):
    by: Member
    guess: Guess
    password: str


class RemoveAccount(RecordsWrite[bool | None], frozen=True):
    by: Member
    guess: Guess


class CheckReset(RecordsRead[None], frozen=True):
    """Raises if LogInByReset would."""

    name: str
    secret: str


class LogInByReset(RecordsWrite[LoginVerdict], frozen=True):
    reset: CheckReset
    password: str
    device: NewDevice


class NoteDeviceUsed(RecordsWrite[None], frozen=True):
    by: Member


class RevokeDevice(RecordsWrite[None], frozen=True):
    by: Member
    device: str


class DeviceEntry(Struct, frozen=True):
    id: str
    label: str
    created: int
    used: int


class AccountDetails(Struct, frozen=True):
    name: str
    bot: bool
    moderator: bool
    created: int
    muted: bool
    blocked: list[str]
    devices: list[DeviceEntry]


class ReadAccount(RecordsRead[AccountDetails], frozen=True):
    by: Member
