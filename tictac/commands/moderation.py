"""ADM, RPT and BLK: moderating, reporting a player, and blocking one."""

from dataclasses import dataclass
from typing import Any, cast

from msgspec.structs import replace

from tictac.accounts.requests import Member, ReadAccount
from tictac.cluster.messages import Call
from tictac.engine import seating
from tictac.engine.events import ChallengeDeclined, Left
from tictac.matches.live import LiveMatch
from tictac.moderation import inputs
from tictac.moderation.columns import COLUMNS, readable
from tictac.moderation.known_names import require_known
from tictac.moderation.requests import FileReport, SetBlock
from tictac.moderation.service import ModerationService
from tictac.protocol.arguments import Arguments, IncompleteError, one_of, page_size
from tictac.protocol.club.moderation import BlockPlayer, ForfeitSeat, Moderate, ReportPlayer
from tictac.protocol.errors import ProtocolError
from tictac.protocol.listings import render
from tictac.protocol.names import fold
from tictac.protocol.text import Mode, to_comments, to_fields, to_json, to_word
from tictac.protocol.verbs import Verb
from tictac.rules.game import Seat
from tictac.sessions.session import Session
from tictac.store.records.request import RefusalError

ADM_HELP = (
    "For moderators. The actions: ban, unban, mute, unmute or reset NAME; abort gameid;"
    " invite [uses=N] [days=N]; withdraw INVITATION; close REPORT. A reason may follow each."
    " The lists, with [limit=N] [after=C]: members, sanctions, invitations, log, and"
    " reports [status=closed]."
)
BLK_ADVICE = "BLK 1 NAME blocks a player, and BLK 1 NAME off unblocks them."
_WITH_A_TARGET = (*inputs.ON_A_PLAYER, "abort", "withdraw", "close")


def parse_moderate(arguments: Arguments) -> Moderate:
    if not arguments.words:
        raise IncompleteError
    word, *rest = arguments.words
    action = cast(Any, word.lower())
    if action in COLUMNS:
        known = ("limit", "after", "status") if action == "reports" else ("limit", "after")
        options = replace(arguments, words=rest).options(known)
        limit, after = page_size(options.get("limit")), options.get("after", "")
        return inputs.checked(Moderate(action, options.get("status", ""), limit=limit, after=after))
    if action == "invite":
        terms = {}
        while rest and "=" in rest[0]:
            key, _, value = rest.pop(0).partition("=")
            terms[one_of("An option here", key, ("uses", "days"))] = inputs.whole_number(key, value)
        return inputs.checked(replace(Moderate(action, text=" ".join(rest)), **terms))
    if action not in _WITH_A_TARGET or not rest:
        raise ProtocolError(f"The form is {arguments.usage}. {ADM_HELP}")
    target = arguments.match(rest[0]) if action == "abort" else rest[0]
    return inputs.checked(Moderate(action, target, " ".join(rest[1:])))


def parse_report(arguments: Arguments) -> ReportPlayer:
    name, *rest = arguments.words or [""]
    has_match = bool(rest) and rest[0].lower().startswith("match=")
    match = inputs.match_id(arguments.match(rest.pop(0)[6:])) if has_match else ""
    if not (text := inputs.free_text(" ".join(rest))):
        raise IncompleteError
    return ReportPlayer(inputs.player_name(name), text, match)


def fill_report(session: Session, command: ReportPlayer) -> ReportPlayer:
    return replace(command, address=session.address)


def parse_block(arguments: Arguments) -> BlockPlayer:
    if not arguments.words:
        return BlockPlayer()
    name, *rest = arguments.words
    state = one_of("The word after the name", " ".join(rest) or "on", ("on", "off"))
    return BlockPlayer(inputs.player_name(name), state == "on")


@dataclass
class ModerationHandlers:
    """Handles ADM, RPT and BLK."""

    service: ModerationService

    async def moderate(self, call: Call, command: Moderate) -> str:
        mode = call.caller.mode
        answer = await self.service.as_moderator(Member.of(call.caller), command)
        if command.action in COLUMNS and mode != "json":
            return _list(mode, command.action, answer)
        return _reply(mode, answer, _advice(answer) if mode == "board" else [])

    async def report(self, call: Call, command: ReportPlayer) -> str:
        caller, records = call.caller, self.service.records
        if fold(command.name) == fold(caller.name):
            raise RefusalError("You can't report yourself.", "bad_argument")
        await require_known(records, command.name)
        who = Member.of(caller) if caller.device else None, caller.name, command.address
        number = await records.run(
            FileReport(*who, command.name, command.about_match, command.text)
        )
        return _reply(caller.mode, {"report": number}, ["The moderators will see your report."])

    async def block(self, call: Call, command: BlockPlayer) -> str:
        member, records = Member.of(call.caller), self.service.records
        if not command.name:
            names = sorted((await records.run(ReadAccount(member))).blocked)
        else:
            if fold(command.name) == fold(call.caller.name):
                raise RefusalError("You can't block yourself.", "bad_argument")
            names = await records.run(SetBlock(member, command.name, command.on))
            await self.service.watcher.spread()
        return _reply(call.caller.mode, {"blocked": names}, [BLK_ADVICE])


def forfeit(live: LiveMatch, call: Call, seat: Seat | None, command: ForfeitSeat) -> None:
    """Treat a banned player as one whose grace period has ended. Nobody waits for a reply."""
    for name in seating.awaited(live.match):
        if fold(name) == command.name:
            live.change(ChallengeDeclined(name))
    for player in [it.player for it in live.audience.players.values() if it.name == command.name]:
        held = live.match.seat_of(player)
        if held is not None and live.match.phase != "finished":
            live.change(Left(held, "abandoned"))
            live.audience.release(player)


def _reply(mode: Mode, fields: dict[str, Any], advice: list[str]) -> str:
    if mode == "json":
        return to_json(fields) if fields else ""
    return to_fields(fields)[1:] + (to_comments(advice) if mode == "board" else "")


def _advice(answer: dict[str, Any]) -> list[str]:
    if "expires" not in answer:
        return []
    command = answer.get("command") or f"REG 1 password=P invite={answer['code']}"
    return [f"Until {readable('expires', answer['expires'])}, they can type:", command]


def _list(mode: Mode, kind: str, answer: dict[str, Any]) -> str:
    """A word for each row. Free text goes in numbered fields or, in board mode, in the table."""
    rows, fields = answer[kind], {"next": answer.get("next")}
    words = [":".join(to_word(row[it]) for it in COLUMNS[kind] if it != "text") for row in rows]
    if mode == "text":
        fields |= {f"text.{at}": row["text"] for at, row in enumerate(rows, 1) if row.get("text")}
    cells = [{column: readable(column, value) for column, value in row.items()} for row in rows]
    return render(mode, kind, cells, words, fields, COLUMNS[kind])


# fmt: off
ROWS = [
    Verb(BlockPlayer, "own node", ModerationHandlers.block,
         "BLK id [NAME [off]]",
         "Get no chat, challenges or rematch offers from a player. With no name, list the blocked.",
         parse_block, cost="heavy", needs=type, open_to="members"),
    Verb(ReportPlayer, "own node", ModerationHandlers.report,
         "RPT id NAME [match=gameid] text", "Tell the moderators what a player has done.",
         parse_report, cost="chat", needs=type, fill=fill_report),
    Verb(Moderate, "own node", ModerationHandlers.moderate,
         "ADM id action [NAME] [reason]", ADM_HELP,
         parse_moderate, cost="heavy", needs=type, open_to="members"),
    Verb(ForfeitSeat, "match", forfeit),
]
# fmt: on
