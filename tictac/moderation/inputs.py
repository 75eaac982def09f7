"""Checks what people type for ADM, RPT, BLK and `tictac admin`. Each check raises ProtocolError."""

import re

from msgspec.structs import replace

from tictac.accounts.hashing import hash_invitation
from tictac.protocol.arguments import one_of
from tictac.protocol.club.moderation import Moderate
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import is_match_id, is_name
from tictac.protocol.text import escape

LONGEST_TEXT = 500
MOST_USES, MOST_DAYS = 10_000, 365
INVITATION_ID = 12
"""An invitation's id is this many digits of its code's hash."""
ON_A_PLAYER = ("ban", "unban", "mute", "unmute", "reset", "grant", "revoke")

_is_number = re.compile("[0-9]{1,18}").fullmatch
_is_invitation_id = re.compile(f"[0-9a-f]{{{INVITATION_ID}}}").fullmatch


def player_name(word: str) -> str:
    if not is_name(word):
        raise ProtocolError("That is not a player's name.", "no_such_player")
    return word


def match_id(word: str) -> str:
    if not is_match_id(word := word.lower()):
        raise ProtocolError("That is not a gameid.", "no_such_match")
    return word


def free_text(text: str) -> str:
    """A reason or a report, with its control characters spelt out."""
    if len(text := escape(text.strip().encode(errors="replace").decode())) > LONGEST_TEXT:
        raise ProtocolError(f"The text is at most {LONGEST_TEXT} characters.")
    return text


def whole_number(name: str, word: str) -> int:
    if not _is_number(word):
        raise ProtocolError(f"{name} is a whole number.")
    return int(word)


def checked(order: Moderate) -> Moderate:
    """The order in the form that the service takes. No invitation code is left in it."""
    if not (1 <= order.uses <= MOST_USES and 1 <= order.days <= MOST_DAYS):
        raise ProtocolError(f"An invitation has 1 to {MOST_USES} uses, and 1 to {MOST_DAYS} days.")
    if order.after and order.action in ("reports", "log"):
        whole_number("after", order.after)
    elif order.after and not is_name(order.after):
        raise ProtocolError("after is the next= of the page before.")
    return replace(order, target=_target(order), text=free_text(order.text))


def _target(order: Moderate) -> str:
    action, word = order.action, order.target
    if action in ON_A_PLAYER:
        return player_name(word)
    if action == "abort":
        return match_id(word)
    if action == "close":
        return str(whole_number("A report's id", word))
    if action == "withdraw":
        return word if _is_invitation_id(word) else hash_invitation(word)[:INVITATION_ID]
    return one_of("status", word or "open", ("open", "closed")) if action == "reports" else ""
