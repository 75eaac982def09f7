"""Writes a tournament, a list of them, and a page of a file, in each mode."""

import csv
import io
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import astuple, replace

from tictac.cluster.messages import Caller
from tictac.drawing.tournaments import telnet as drawing
from tictac.protocol.club.tournaments import ExportTournament, ShowTournament
from tictac.protocol.listings import render
from tictac.protocol.text import Mode, to_comments, to_fields, to_json
from tictac.protocol.tournament_forms import Pairing, Standing, Tournament
from tictac.tournaments import forms
from tictac.tournaments.requests import TournamentPage
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import StoredPairing

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "pgn": "application/x-chess-pgn"}
PAIRINGS_A_PAGE = 500
MOST_DRAWN = 1200
"""The most pairings from which `board` mode draws."""


def tournament(
    state: TournamentState,
    rows: Mapping[int, Standing],
    caller: Caller,
    asked: ShowTournament,
    now: int,
) -> str:
    """`board` mode has no pages: it draws the latest rounds, whatever `after` says."""
    if caller.mode == "board":
        form = forms.whole(state, rows, caller, ShowTournament("", after=state.header.stamp), now)
        shown = [forms.pairing(state, it, caller) for it in _latest(state)]
        unplayed = [it for it in shown if not it.match]
        form = replace(form, matches=[it for it in shown if it.match], unplayed=unplayed)
        return _summary(form) + to_comments(drawing.lines(form, asked.top))
    form = forms.whole(state, rows, caller, asked, now)
    if caller.mode == "json":
        return to_json(form)
    standings = {it.name: f"{it.points:g}" for it in form.standings}
    matches = list(map(_word, form.matches))
    return _summary(form) + to_fields({"standings": standings, "matches": matches})


def _latest(state: TournamentState) -> list[StoredPairing]:
    """The current round, the matches under way, and as many whole rounds before as may be drawn."""
    numbers = {*state.by_round.get(state.header.round, ()), *state.running}
    for round in range(state.header.round - 1, 0, -1):
        earlier = state.by_round.get(round, ())
        if len(numbers) + len(earlier) > MOST_DRAWN:
            break
        numbers.update(earlier)
    return [state.pairings[it] for it in sorted(numbers)[-MOST_DRAWN:]]


def _summary(form: Tournament) -> str:
    fields = {
        "game": form.game,
        "format": form.format,
        "phase": form.phase,
        "round": form.round,
        "rounds": form.rounds,
        "organiser": form.organiser,
        "name": form.name or None,
        "starts": None if form.starts_in is None else round(form.starts_in),
        "ending": form.ending or None,
        "code": form.code or None,
        "next": form.next,
    }
    return form.id + to_fields({key: it for key, it in fields.items() if it is not None})


def _word(it: Pairing) -> str:
    names = ["+".join(some) or "-" for some in (it.players, it.winners)]
    return ":".join([it.match or "-", str(it.round), it.phase, *names])


def listing(mode: Mode, page: TournamentPage) -> str:
    infos = [forms.info(header, entered) for header, entered in page.entries]
    rows, after = msgspec.to_builtins(infos), None if page.next is None else str(page.next)
    keys = ("tournamentID", "gameID", "format", "phase", "organiser")
    words = [":".join(row[key] for key in keys) for row in rows]
    fields = {"total": page.total, "next": after}
    if mode == "board":
        text = render("text", "tournaments", rows, words, fields, ())
        return text + to_comments(drawing.list_lines(infos, after))
    return render(mode, "tournaments", rows, words, fields, ())


def results_file(
    state: TournamentState, rows: Mapping[int, Standing], caller: Caller, asked: ExportTournament
) -> str:
    """The standings as CSV, or a page of the JSON file, whose pages join up into one object."""
    if asked.format == "csv":
        return file_page(caller.mode, asked, _csv(rows.values()), None)
    text, last = "", min(state.last_number, asked.after + PAIRINGS_A_PAGE)
    if not asked.after:
        head = forms.whole(state, rows, caller, ShowTournament("", after=state.header.stamp), 0)
        text = to_json(forms.info(state.header, head.entered))[:-1]
        text += f',"standings":{to_json(head.standings)},"pairings":['
    first = min(state.pairings, default=0)
    for it in filter(None, map(state.pairings.get, range(asked.after + 1, last + 1))):
        text += f"{',' * (it.number > first)}\n{to_json(forms.pairing(state, it, caller))}"
    if last < state.last_number:
        return file_page(caller.mode, asked, text, last)
    return file_page(caller.mode, asked, text + "\n]}\n", None)


def file_page(mode: Mode, asked: ExportTournament, text: str, after: int | None) -> str:
    name, more = (
        f"tournament-{asked.tournament}.{asked.format}",
        {"next": str(after)} if after else {},
    )
    if mode == "json":
        return to_json({"name": name, "mediaType": MEDIA_TYPES[asked.format], "text": text, **more})
    if mode == "text":
        return to_fields({"name": name, "text": text, **more})[1:]
    return to_fields({"name": name, **more})[1:] + to_comments(text.lstrip("\ufeff").splitlines())


def _csv(rows: Iterable[Standing]) -> str:
    """A name starts with a letter or a digit, so no cell is a formula. The BOM is for Excel."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Standing.__struct_fields__)
    for row in rows:
        writer.writerow(f"{it:.10g}" if isinstance(it, float) else it for it in astuple(row))
    return "\ufeff" + text.getvalue()
