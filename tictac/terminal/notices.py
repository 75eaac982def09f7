"""What to tell the player of an event in a match that is not on screen."""

from tictac import client as api
from tictac.client import State
from tictac.client.turns import is_awaited
from tictac.terminal.games import Games
from tictac.widgets import result
from tictac.widgets.text import offer_sentence, rating_sentence, speaker


def waits_for_viewer(state: State) -> bool:
    """Whether the viewer has to move, and is not merely free to, as everybody is in some games."""
    must = len(state.turn) == 1 < len(state.seats) or state.clock or state.banks
    return is_awaited(state) and bool(must)


def notice(event: api.Event, games: Games) -> str:
    match event:
        case api.StateChanged(state=state) if state.my_turn and len(state.turn) == 1:
            return f"{games.title_of(state.game)}: it is your move."
        case api.MatchFinished(state=state) if state.seat is not None:
            return f"{games.title_of(state.game)}: {result(state)}"
        case api.Message() if event.sender:
            return f"{speaker(event.sender, event.observer)}: {event.text[:200]}"
        case api.Message() if event.fields.get("about.rematch"):
            return event.text
        case api.AchievementAwarded():
            return f"★ {event.title}: {event.caption}"
        case api.RatingChanged():
            return f"{games.title_of(event.game)}: {rating_sentence(event)}"
        case api.RematchOffered():
            return (
                f"{event.sender} offers a {'rated ' * event.rated}rematch. R in the lobby accepts."
            )
        case api.Offered():
            return offer_sentence(event.sender, event.offer)
        case api.MatchLost():
            return f"Match {event.match} has gone on without you, or is gone."
    return ""


def quitting(fast: int, slow: int) -> str:
    """What quitting does to so many fast and slow matches."""
    resigned = f"Quitting resigns your {_matches(fast, 'live')}." if fast else ""
    kept = f"Your {_matches(slow, 'slow')} will wait for you while the clock runs." if slow else ""
    return f"{resigned} {kept}".strip()


def keeping_places(tournaments: int) -> str:
    """What quitting does to the places in so many tournaments."""
    which = "tournament" if tournaments == 1 else f"{tournaments} tournaments"
    sentence = f"You keep your place in your {which}, but lose a match that you don't come to."
    return sentence if tournaments else ""


def leaving_seats(fast: int) -> str:
    """What a member is asked on quitting with so many fast matches."""
    return (
        f"Unless another device of yours is connected, you lose your {_matches(fast, 'live')}"
        " when the server stops waiting for you."
    )


def _matches(count: int, kind: str) -> str:
    return f"{kind} match" if count == 1 else f"{count} {kind} matches"
