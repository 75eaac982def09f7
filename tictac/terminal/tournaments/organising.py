"""What an organiser, or a moderator, does to a tournament, each with its questions."""

from typing import Any

from textual.app import App

from tictac.client import Client, Pairing, Tournament
from tictac.drawing.tournaments.tables import players_text
from tictac.protocol.names import MAX_NAME
from tictac.terminal.forms import Form, Menu, required, text_field


def start_label(form: Tournament) -> str:
    """Empty if there is nothing to start."""
    if form.phase == "waiting":
        return "Start now"
    return "Start the next round now" * (form.starts_in is not None)


async def organise(
    app: App[Any], client: Client, form: Tournament, name: str, pairing: Pairing | None
) -> None:
    """Offer what can be done now. `name` and `pairing` are those at the cursors."""
    is_over, choices = form.phase == "finished", {"start": start_label(form)}
    if pairing is not None and pairing.reason != "bye":
        choices["correct"] = f"Set the result of {players_text(pairing.players)}"
    if not is_over:
        choices["remove"] = "Remove an entrant" * bool(form.entrants)
        choices["end"] = "End the tournament" if form.round else "Cancel the tournament"
    offered = {key: label for key, label in choices.items() if label}
    hint = "To set another result, put the cursor on its match first." * bool(form.round)
    match await app.push_screen_wait(Menu("Organise", offered, hint)):
        case "start":
            await client.tournaments.start(form.id)
        case "correct" if pairing is not None:
            await _correct(app, client, form.id, pairing)
        case "remove":
            await _remove(app, client, form.id, name)
        case "end":
            warning = "Matches that are not over will count for nothing. " * bool(form.round)
            answers = {"no": "Let it go on", "yes": choices["end"]}
            question = Menu(choices["end"], answers, f"{warning}This can't be undone.")
            if await app.push_screen_wait(question) == "yes":
                await client.tournaments.end(form.id)


async def _remove(app: App[Any], client: Client, tournament: str, name: str) -> None:
    field = text_field(name, most=MAX_NAME)

    async def send() -> None:
        await client.tournaments.remove(tournament, required(field, "Type a name."))

    intro = "They lose a match that they are playing, and can't come back."
    await app.push_screen_wait(Form("Remove", intro, {"Entrant": field}, send))


async def _correct(app: App[Any], client: Client, tournament: str, pairing: Pairing) -> None:
    field = text_field(", ".join(pairing.winners), "Names, with commas between them")

    async def send() -> None:
        winners = required(field, "Name the winners.").replace(",", " ").split()
        await client.tournaments.correct(tournament, pairing.number, winners)

    choices = {f"won {it}": f"{it} won" for it in pairing.players}
    choices |= {"several": "Several won…"} if len(pairing.players) > 2 else {}
    choices |= {"draw": "A draw", "none": "Nobody scores"}
    text = "This ends the match." * (pairing.phase == "playing")
    answer = await app.push_screen_wait(Menu(f"Result of match {pairing.number}", choices, text))
    if answer == "several":
        await app.push_screen_wait(Form("Set the result", "", {"Winners": field}, send))
    elif answer is not None:
        winners, drawn = answer.split()[1:], answer == "draw"
        await client.tournaments.correct(tournament, pairing.number, winners, drawn=drawn)
