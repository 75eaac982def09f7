"""What a server says of itself to somebody who has not logged in, or has just done so."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from tictac.protocol.text import Mode, to_comments, to_fields

_SIGNUP = {
    "open": "REG 1 password=P makes your name an account.",
    "invite": "With an invitation code, REG 1 password=P invite=CODE makes your name an account.",
    "closed": "No new accounts are made.",
}


class ClubInfo(Struct, frozen=True):
    """The flags --club-name, --welcome, --guests and --signup."""

    name: str = ""
    welcome: str = ""
    guests: bool = True
    signup: Literal["open", "invite", "closed"] = "open"

    def fields(self) -> str:
        return to_fields({f"club.{key}": value for key, value in asdict(self).items()})

    def greeting(self) -> list[str]:
        return [it for it in (self.name and f"This is {self.name}.", self.welcome) if it]

    def policy(self) -> list[str]:
        who = "Guests may play." if self.guests else "Only members may play."
        return [f"{who} A member logs in with CON name password=P.", _SIGNUP[self.signup]]

    def after_login(self, mode: Mode, is_member: bool) -> str:
        """What follows the token in the reply to CON. It is empty unless a flag has been given."""
        if mode == "json" or self == ClubInfo():
            return ""
        lines = self.greeting() + ([] if is_member else self.policy())
        return self.fields() + (to_comments(lines) if mode == "board" else "")
