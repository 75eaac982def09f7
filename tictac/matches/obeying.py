"""What each command means at a match. A handler either answers the call, or returns a refusal."""

import itertools
import secrets
from collections.abc import Callable
from time import monotonic
from typing import Any

from msgspec.structs import replace

from tictac.matches import pointing, referee, telling
from tictac.matches.audience import Group
from tictac.matches.history import Historian
from tictac.matches.journal import Letter
from tictac.matches.sitting import Sitting, state_for
from tictac.messages import Answer, Attached, Call, Invite, Spawn, Tie
from tictac.protocol import commands as cmd
from tictac.protocol.names import fold
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal
from tictac.store.events import Begun, Joined, Left, Played

QUIT_WORDS = ("resign", "quit")

NO_SUCH_MATCH = Refusal("There is no such match. LSG 1 lists them.", "no_such_match")
NOT_A_PLAYER = Refusal("You have no seat in that match.", "not_a_player")


def obey(sitting: Sitting, call: Call) -> Refusal | None:
    seat = sitting.table.seat_of(call.caller.player)
    return _HANDLERS[type(call.command)](sitting, call, seat, call.command)


def take_offer(sitting: Sitting, call: Call) -> bool:
    """Seat a matchmaker's caller, if there is room and somebody to play with."""
    caller, players = call.caller, sitting.audience.players
    if caller.player in players:  # They asked twice for the same rematch.
        return obey(sitting, replace(call, command=cmd.Observe(sitting.table.id))) is None
    attended = any(presence.caller is not None for presence in players.values())
    return attended and sitting.change(Joined(caller.player, caller.name), call) is None


def _play(sitting: Sitting, call: Call, seat: Seat | None, play: cmd.Play) -> Refusal | None:
    table, move = sitting.table, play.move
    if play.key and table.has_accepted(call.caller.player, play.key):
        sitting.venue.journal.send([state_for(call, sitting.scene(), seat)])
        return None
    if seat is None:
        return NOT_A_PLAYER
    if play.pointing is not None:
        found = referee.check_turn(table, seat) or pointing.resolve(
            sitting.game.legal_moves(table.state, seat), play.pointing, move
        )
        if isinstance(found, Refusal):
            return found
        move = found
    elif move.lower() in QUIT_WORDS or move in sitting.game.quit_words:
        return sitting.change(Left(seat, "resign", play.key), call)
    return sitting.change(Played(seat, move, play.key), call)


def _accept(sitting: Sitting, call: Call, seat: Seat | None, accept: cmd.Accept) -> Refusal | None:
    if seat is None and sitting.table.code not in ("", accept.code):
        return NO_SUCH_MATCH
    return sitting.change(Joined(call.caller.player, call.caller.name, accept.options), call)


def _begin(sitting: Sitting, call: Call, seat: Seat | None, _: cmd.Begin) -> Refusal | None:
    if seat is None:
        return NOT_A_PLAYER
    if seat != 0 and sitting.table.phase == "waiting":
        return Refusal(f"Only {sitting.table.player(0).name} can start it.", "not_your_turn")
    return sitting.change(Begun(), call)


def _observe(sitting: Sitting, call: Call, seat: Seat | None, look: cmd.Observe) -> Refusal | None:
    table, audience = sitting.table, sitting.audience
    if seat is None and table.code not in ("", look.code):
        return NO_SUCH_MATCH
    tie = Tie.SAME if table.phase == "finished" else Tie.WATCHING if seat is None else Tie.SEATED
    new = tie is Tie.WATCHING and not audience.is_watching(call.caller.conn)
    if new and audience.observer_count() >= sitting.venue.limits.observers:
        return Refusal("That match has all the observers that it may have.", "limit")
    sitting.venue.journal.send([state_for(call, sitting.scene(), seat, tie, arriving=True)])
    if tie is Tie.WATCHING:
        audience.watch(call.caller)
    return None


def _leave(sitting: Sitting, call: Call, seat: Seat | None, _: cmd.Leave) -> Refusal | None:
    stays = seat is not None or sitting.table.phase == "finished"
    if not stays and not sitting.audience.unwatch(call.caller.conn):
        return Refusal("You are not watching that match.", "not_watching")
    _confirm(sitting, call, Tie.GONE if seat is None else Tie.SAME)
    return None


def _say(sitting: Sitting, call: Call, seat: Seat | None, say: cmd.Say) -> Refusal | None:
    table, audience, caller = sitting.table, sitting.audience, call.caller
    if table.phase == "finished":
        return referee.FINISHED
    if seat is None and not audience.is_watching(caller.conn):
        return Refusal("Join or watch that match before you talk there.", "not_a_player")
    fields = {"from": caller.name, "text": say.text}
    groups: list[Group]
    if not say.to:
        groups = audience.groups(table, skip=caller.conn)
    elif (listener := audience.named(fold(say.to))) is not None:
        groups = [(listener.node, listener.mode, None, [listener.conn])]
        fields["to"] = listener.name
    else:
        return Refusal(f"Nobody called {say.to} is there.", "bad_argument")
    _confirm(sitting, call)
    sitting.venue.journal.send(telling.event(table.id, groups, "message", fields))
    return None


def _seat_bot(sitting: Sitting, call: Call, seat: Seat | None, bot: cmd.SeatBot) -> Refusal | None:
    if seat is None:
        return NOT_A_PLAYER
    taken = {fold(player.name) for player in sitting.table.seats if player}
    name = next(name for n in itertools.count(1) if (name := f"bot{n}") not in taken)
    return sitting.change(Joined(f"bot{secrets.token_hex(8)}", name, bot=bot.level), call)


def _history(sitting: Sitting, call: Call, seat: Seat | None, query: cmd.History) -> Refusal | None:
    if seat is None and sitting.table.code not in ("", query.code):
        return NO_SUCH_MATCH
    historian = Historian(sitting.venue, sitting.game, sitting.table)
    sitting.venue.journal.then(lambda: historian.launch().cast(call))
    return None


def _rematch(sitting: Sitting, call: Call, seat: Seat | None, _: cmd.Rematch) -> Refusal | None:
    table, post = sitting.table, sitting.venue.post
    if seat is None:
        return NOT_A_PLAYER
    if table.phase != "finished":
        return Refusal("Finish this match first.", "bad_argument")
    new = cmd.New(sitting.game.name, table.clock, table.grace, True, table.options or {})
    letters: list[Letter] = [
        (post.name, Spawn(Call(call.caller, call.number, cmd.Queue(new, table.id))))
    ]
    for player in filter(None, table.seats):
        if not player.bot and player.id != call.caller.player:
            invite = Invite(fold(player.name), player.id, table.id, call.caller.name)
            letters += [(node, invite) for node in (post.name, *post.links)]
    sitting.venue.journal.send(letters)
    return None


def _attach(sitting: Sitting, call: Call, seat: Seat | None, attach: cmd.Attach) -> Refusal | None:
    if seat is None and not attach.watching:
        return NOT_A_PLAYER
    table, caller, scene = sitting.table, call.caller, sitting.scene()
    tie = Tie.WATCHING if seat is None else Tie.SEATED
    state = scene.changed(seat, caller.mode, arriving=True)
    attached = Attached(caller.conn, table.id, scene.node, caller.mode, state, table.seq, tie)
    letters: list[Letter] = [(caller.node, attached)]
    if table.phase == "finished":
        letters += telling.match_finished(scene, [(caller.node, caller.mode, seat, [caller.conn])])
    elif seat is None:
        sitting.audience.watch(caller)
    sitting.venue.journal.send(letters)
    if call.number:
        _confirm(sitting, call)
    return None


def _retune(sitting: Sitting, call: Call, *_: object) -> None:
    if sitting.audience.is_watching(call.caller.conn):
        sitting.audience.watch(call.caller)
    _confirm(sitting, call)


def _quit(sitting: Sitting, call: Call, seat: Seat | None, _: cmd.Quit) -> None:
    audience, caller = sitting.audience, call.caller
    audience.drop(caller.conn, monotonic(), replaced=False)
    if seat is not None and sitting.table.phase != "finished":
        sitting.change(Left(seat, "resign"))
    audience.release(caller.player)
    _confirm(sitting, call, Tie.GONE)


def _confirm(sitting: Sitting, call: Call, tie: Tie = Tie.SAME) -> None:
    venue, caller = sitting.venue, call.caller
    answer = Answer(caller.conn, call.number, match=sitting.table.id, node=venue.post.name, tie=tie)
    venue.journal.send([(caller.node, answer)])


_HANDLERS: dict[type, Callable[[Sitting, Call, Seat | None, Any], Refusal | None]] = {
    cmd.Play: _play,
    cmd.Accept: _accept,
    cmd.Begin: _begin,
    cmd.Observe: _observe,
    cmd.Leave: _leave,
    cmd.Say: _say,
    cmd.SeatBot: _seat_bot,
    cmd.History: _history,
    cmd.Rematch: _rematch,
    cmd.Attach: _attach,
    cmd.Retune: _retune,
    cmd.Quit: _quit,
}
