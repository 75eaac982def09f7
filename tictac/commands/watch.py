"""OBS, LEA, HIS and REC: watching a match, and looking at its past."""

import re

from tictac.cluster.messages import NO_SUCH_MATCH, Call, Role
from tictac.matches import presence
from tictac.matches.history import HistoryReader
from tictac.matches.live import LiveMatch
from tictac.matches.record_writer import RecordWriter
from tictac.protocol.arguments import BAD_CURSOR, Arguments, is_yes, page_size
from tictac.protocol.commands import ExportRecord, History, Leave, Observe
from tictac.protocol.errors import ProtocolError
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal

_cursor = re.compile(r"([0-9]{1,9})\.([0-9]{1,15})").fullmatch


def parse_observe(arguments: Arguments) -> Observe:
    match, options = arguments.match_and_options(["code"])
    return Observe(match, options.get("code", "").lower())


def observe(live: LiveMatch, call: Call, seat: Seat | None, command: Observe) -> Refusal | None:
    """Show the state. A caller with no seat also gets updates from now on, if any will follow."""
    # Anybody may take a free name, so a challenge shows a private match only until it starts.
    if _is_hidden(live, call, seat, command.code, "" if live.match.lap else call.caller.name):
        return NO_SUCH_MATCH
    audience, role = live.audience, Role.WATCHING if seat is None else Role.SEATED
    if live.match.phase == "finished":
        role = Role.UNCHANGED
    new = role is Role.WATCHING and not audience.is_watching(call.caller.conn)
    if new and audience.observer_count() >= live.context.limits.observers:
        return Refusal("That match has all the observers that it may have.", "limit")
    live.send_state(call, seat, role, arriving=True)
    if role is Role.WATCHING:
        audience.watch(call.caller)
    presence.tell_arrival(live, call.caller)
    return None


def leave(live: LiveMatch, call: Call, seat: Seat | None, _: Leave) -> Refusal | None:
    stays = seat is not None or live.match.phase == "finished"
    if not stays and not live.audience.unwatch(call.caller.conn):
        return Refusal("You are not watching that match.", "not_watching")
    live.confirm(call, Role.NONE if seat is None else Role.UNCHANGED)
    return None


def parse_history(arguments: Arguments) -> History:
    match, options = arguments.match_and_options(["code", "limit", "after", "times"])
    code, limit = options.get("code", "").lower(), page_size(options.get("limit"))
    times = is_yes("times", options.get("times", "no"))
    if "after" not in options:
        return History(match, code, limit, times=times)
    if (cursor := _cursor(options["after"])) is None:
        raise ProtocolError(BAD_CURSOR)
    return History(match, code, limit, int(cursor[1]), int(cursor[2]), times)


def history(live: LiveMatch, call: Call, seat: Seat | None, command: History) -> Refusal | None:
    if _is_hidden(live, call, seat, command.code):
        return NO_SUCH_MATCH
    reader = HistoryReader(live, call)
    live.context.journal.then(reader.spawn)
    return None


def parse_export(arguments: Arguments) -> ExportRecord:
    match, options = arguments.match_and_options(["code"])
    return ExportRecord(match, options.get("code", "").lower())


def export(live: LiveMatch, call: Call, seat: Seat | None, command: ExportRecord) -> Refusal | None:
    if _is_hidden(live, call, seat, command.code):
        return NO_SUCH_MATCH
    if live.match.phase != "finished":
        return Refusal("A match has a record once it is over.", "bad_argument")
    live.context.journal.then(RecordWriter(live, call).spawn)
    return None


def _is_hidden(live: LiveMatch, call: Call, seat: Seat | None, code: str, name: str = "") -> bool:
    """A member who left after the start needs no code either, once the match is over."""
    if not live.is_hidden(seat, code, name):
        return False
    match, caller = live.match, call.caller
    has_played = any(it.id == caller.player for it in match.leavers)
    return not (has_played and caller.device and match.phase == "finished")
