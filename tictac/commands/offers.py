"""OFR and DEC: offering a draw or a takeback, and declining or withdrawing what is on offer."""

from tictac.cluster.messages import NO_SUCH_MATCH, Call, RematchDeclined
from tictac.engine import offers, referee, seating
from tictac.engine.events import ChallengeDeclined, Left, OfferDeclined, OfferMade
from tictac.engine.moves import NOT_A_PLAYER
from tictac.matches import updates
from tictac.matches.live import LiveMatch
from tictac.matches.takeback import PositionFinder
from tictac.protocol.arguments import Arguments, IncompleteError, one_of
from tictac.protocol.commands import Decline, MakeOffer
from tictac.protocol.names import fold
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal

NOTHING_OFFERED = Refusal("Nothing is on offer.", "bad_argument")


def parse_offer(arguments: Arguments) -> MakeOffer:
    words = arguments.words
    if len(words) < 2:
        raise IncompleteError
    kind = one_of("An offer", "".join(words[1:]), (offers.DRAW, offers.TAKEBACK))
    return MakeOffer(arguments.match(words[0]), kind)


def offer(live: LiveMatch, call: Call, seat: Seat | None, command: MakeOffer) -> Refusal | None:
    """Make an offer, or agree to it. The reply to the last who agrees shows it carried out."""
    match, kind = live.match, command.offer
    if seat is None:
        return NOT_A_PLAYER
    if match.phase == "finished":
        return referee.FINISHED
    agreed = offers.agree(live.game, match, seat, kind)
    if isinstance(agreed, Refusal):
        return agreed
    standing = offers.standing(match, kind)
    if kind == offers.TAKEBACK and offers.is_agreed(agreed, kind):
        finder = PositionFinder(live, call, standing.agreed[0] if standing else seat)
        live.context.journal.then(finder.spawn)
    elif standing is not None and seat in standing.agreed:
        live.send_state(call, seat)
    elif refusal := live.change(OfferMade(seat, kind), call):
        return refusal
    elif live.match.phase != "finished":
        _tell_others(live, call, "offered", kind)
    return None


def decline(live: LiveMatch, call: Call, seat: Seat | None, _: Decline) -> Refusal | None:
    match = live.match
    if live.is_hidden(seat, "", call.caller.name):
        return NO_SUCH_MATCH
    if match.phase == "waiting":
        return _decline_challenge(live, call, seat)
    if seat is None:
        return referee.FINISHED if match.phase == "finished" and not match.lap else NOT_A_PLAYER
    if match.phase == "finished":
        router, caller = live.context.router, call.caller
        declined = RematchDeclined(match.id, caller.player, caller.name)
        nodes = [it for it in (router.name, *router.links) if router.can_read(it, RematchDeclined)]
        live.send_state(call, seat)
        live.send([(node, declined) for node in nodes])
        return None
    if not match.offers:
        return NOTHING_OFFERED
    if refusal := live.change(OfferDeclined(seat), call):
        return refusal
    for it in match.offers:
        _tell_others(live, call, "declined", it.kind)
    return None


def _decline_challenge(live: LiveMatch, call: Call, seat: Seat | None) -> Refusal | None:
    """A player leaves the waiting match, which withdraws it if it is theirs. Others decline it."""
    if seat is not None:
        return live.change(Left(seat, "resign"), call)
    if fold(call.caller.name) not in map(fold, seating.awaited(live.match)):
        return NOT_A_PLAYER
    live.audience.unwatch(call.caller.conn)
    return live.change(ChallengeDeclined(call.caller.name), call)


def _tell_others(live: LiveMatch, call: Call, event: str, kind: str) -> None:
    groups = live.audience.groups(live.match, skip=call.caller.conn)
    fields = {"from": call.caller.name, "offer": kind}
    live.send(updates.event(live.match.id, groups, event, fields))
