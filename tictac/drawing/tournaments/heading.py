"""What a tournament is, how far it has come, and where the viewer stands, in words."""

from tictac.drawing.durations import countdown, time_control
from tictac.drawing.tournaments.layout import points_text
from tictac.drawing.words import listed
from tictac.protocol.tournament_forms import Pairing, Tournament, TournamentInfo

FORMATS = {"swiss": "Swiss", "roundrobin": "Round robin", "knockout": "Knockout"}
_STATUSES = {
    "absent": "You missed a match, and are left out of the next rounds.",
    "withdrawn": "You have withdrawn.",
    "removed": "The organiser has removed you.",
    "out": "You are out.",
}
_MOST_WINNERS = 3


def title(info: TournamentInfo) -> str:
    return info.name or f"{info.organiser}'s tournament"


def facts(form: Tournament, game: str) -> list[str]:
    """The game, the format and the terms, for a heading. `game` is what to call the game."""
    seats = f"tables of {form.seats}" * (form.seats > 2)
    terms = time_control(form.terms), "rated" * form.rated, "private" * form.private
    return list(filter(None, [game, FORMATS.get(form.format, form.format), seats, *terms]))


def stage(info: TournamentInfo) -> str:
    """How far a tournament has come, in a word or two for a list."""
    if info.phase != "playing":
        return info.ending or info.phase
    return (
        f"round {info.round}{f' of {info.rounds}' * bool(info.rounds)}" if info.round else "begun"
    )


def progress(form: Tournament) -> str:
    entrants = f"{form.entrants:,} entrant{'s' * (form.entrants != 1)}"
    wait = None if form.starts_in is None else countdown(form.starts_in)
    if form.phase == "waiting":
        rounds = f", {form.rounds} round{'s' * (form.rounds > 1)}" * bool(form.rounds)
        start = f"It starts in {wait}" if wait else f"It starts when {form.organiser} says so"
        return f"{entrants} so far{rounds}. {start}."
    if form.ending == "cancelled":
        return "It was cancelled before it began."
    if form.phase == "finished":
        early = f"Ended early, in round {form.round}"
        return f"{early if form.ending else 'Finished'}, with {entrants}. {_winners(form)}".strip()
    if wait:
        return f"{stage(form).capitalize()} is over. The next starts in {wait}."
    return f"{stage(form).capitalize()}, with {entrants}."


def own_table(form: Tournament) -> Pairing | None:
    """The match that the viewer is playing now."""
    running = (it for it in form.matches if it.phase == "playing")
    return next((it for it in running if form.you and form.you.name in it.players), None)


def may_enter(form: Tournament) -> bool:
    """Whether joining would enter the viewer, or bring them back."""
    if form.you is None:
        return form.may_join
    return form.phase == "playing" and form.you.status in ("absent", "withdrawn")


def may_withdraw(form: Tournament) -> bool:
    """Whether the viewer is still in a tournament that is not over."""
    is_in = form.you is not None and form.you.status in ("active", "away")
    return is_in and form.phase != "finished"


def own_situation(form: Tournament) -> str:
    """Where the viewer stands, in words. Empty for somebody who has not entered."""
    if (you := form.you) is None or form.ending == "cancelled":
        return ""
    if form.phase == "finished":
        points = f", with {points_text(you.points)} point{'s' * (not 0 < you.points <= 1)}"
        return f"Your place: {you.rank} of {form.entrants}{points * (form.format != 'knockout')}."
    if you.status in _STATUSES:
        return _STATUSES[you.status]
    if form.phase == "waiting":
        return "You have entered. The server will seat you when it starts."
    if own_table(form):
        return "Your match is under way."
    return "The server will seat you when your next match is due."


def _winners(form: Tournament) -> str:
    names = [it.name for it in form.standings if it.rank == 1]
    if not 0 < len(names) <= _MOST_WINNERS or form.ending:
        return ""
    return f"{names[0]} wins." if len(names) == 1 else f"{listed(names)} share first place."
