"""What lists show of a match, in a form that a sleeper can keep."""

import msgspec
from msgspec import Struct

from tictac.cluster.messages import Listing, OwnListing
from tictac.matches.live import LiveMatch
from tictac.protocol.terms import Terms


class Summary(Struct, frozen=True):
    """A match at one moment. Times are milliseconds since 1970. It is stored by field name."""

    listing: Listing
    due: int | None
    """When the first clock runs out, or the waiting match expires."""
    turn: dict[str, int | None]
    """When time runs out for each player who is to move, by player id."""
    seq: int
    private: bool

    def for_player(self, player: str, now: int, challenge: bool) -> OwnListing:
        due = self.turn.get(player, self.due)
        left = None if due is None else max(0, due - now) / 1000
        return OwnListing(self.listing, player in self.turn, left, challenge)


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Summary).decode


def summarise(live: LiveMatch) -> Summary:
    """The match as it stands. This runs none of its rules."""
    match, context = live.match, live.context
    names, room = [it.name for it in match.seats if it], match.has_room(live.game.late_join)
    terms = match.terms or Terms(move=match.clock)
    listing = Listing(match.id, live.game.name, match.phase, room, len(match.seats), names, terms)
    now, deadline = context.uptime.now(), live.timer.clock_deadline(live.match)
    due = None if deadline is None else now + round((deadline - context.runtime.now()) * 1000)
    turn = {match.player(seat).id: due for seat in match.turn}
    if match.clocks is not None and match.turn:
        left = {
            match.player(seat).id: live.timer.time_left(live.match, seat)
            for seat in match.clocks.running
        }
        turn = {player: now + round(seconds * 1000) for player, seconds in left.items()}
    return Summary(listing, due, turn, match.seq, bool(match.code))
