"""What a simulated person does about tournaments: holds them, enters them and follows them."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from sim import choices
from sim.checks.shown import ShowCheck
from sim.checks.tournaments import HeldTournament
from sim.playing import tolerating
from sim.workload import Workload
from tictac.client import Client, Refused
from tictac.protocol.tournament_forms import Tournament

MOST_UNFINISHED = 3
LEAVES, FAILS = 0.04, 0.1
"""The shares of an entrant's errands that withdraw, and that report a program's fault."""
CORRECTS, REMOVES, ENDS = 0.4, 0.05, 0.015
"""The shares of an organiser's errands, in a tournament that has begun."""


@dataclass
class TournamentErrands:
    """Everybody hears of every tournament, and of its code, as soon as the records have it."""

    name: str
    work: Workload
    chance: Random
    _known: dict[str, Tournament] = field(default_factory=dict)

    async def run_errand(self, client: Client) -> None:
        chance, held = self.chance, self.work.tournaments.held
        unfinished = self.work.tournaments.unfinished()
        if len(unfinished) < MOST_UNFINISHED and chance.random() < 0.3 / (1 + len(unfinished)):
            game, options = choices.tournament(chance, client.account.exists)
            await client.tournaments.new(game, **options)  # type: ignore[arg-type]
        elif held and chance.random() < 0.1:
            await self._visit(client, chance.choice(list(held.values())))
        else:
            for tournament in unfinished:
                await self._visit(client, tournament)

    async def start_or_end_all(self, client: Client) -> None:
        """A tournament with no set time would wait a day for its organiser."""
        for held in self.work.tournaments.unfinished():
            header = held.header
            if header.organiser.name == self.name and header.phase == "waiting" and not header.due:
                with tolerating():
                    await self._start(client, held)
                if held.header.phase == "waiting":
                    await self._end(client, held)

    async def show(self, client: Client, held: HeldTournament) -> Tournament:
        """Fetch what has changed since this person last looked, and check the whole."""
        header, asked = held.header, self.work.report.scheduler.now
        shown = self._known[header.id] = await client.tournaments.show(
            header.id, code=header.code, known=self._known.get(header.id)
        )
        ShowCheck(shown, asked, held, self.work.stored, self.work.report).run()
        return shown

    async def _visit(self, client: Client, held: HeldTournament) -> None:
        shown = await self.show(client, held)
        with tolerating(), _tolerating_strangers():
            await self._take_part(client, held, shown)
        if shown.organiser == self.name:
            with tolerating(), _tolerating_strangers():
                await self._organise(client, held, shown)

    async def _take_part(self, client: Client, held: HeldTournament, shown: Tournament) -> None:
        luck, you, is_program = self.chance.random(), shown.you, held.rules.patience is not None
        playing = [it.match for it in shown.matches if not it.reason and self.name in it.players]
        if you is None:
            has_room = shown.entrants < choices.most_entrants(held.rules)
            joins = has_room and luck < (0.7 if shown.phase == "waiting" else 0.15)
        elif luck < LEAVES:
            with held.orders.sending(f"entry of {self.name}", "left"):
                return await client.tournaments.leave(shown.id)
        elif is_program and playing and luck < LEAVES + FAILS:
            return await client.tournaments.report_fault(shown.id, playing[0] or "", "crashed")
        else:
            joins = luck > 0.6 and (is_program or you.status in ("absent", "withdrawn"))
        if joins:
            with held.orders.sending(f"entry of {self.name}", "joined"):
                await client.tournaments.join(shown.id, code=shown.code)
            self.work.report.counts["late entries"] += you is None and shown.phase == "playing"
        return None

    async def _organise(self, client: Client, held: HeldTournament, shown: Tournament) -> None:
        chance, luck = self.chance, self.chance.random()
        may_wait = shown.due or shown.entrants < 4
        if luck < ENDS:
            await self._end(client, held)
        elif luck < ENDS + REMOVES and shown.standings:
            name = chance.choice(shown.standings).name
            with held.orders.sending(f"removal of {name}"):
                await client.tournaments.remove(shown.id, name)
        elif luck < ENDS + REMOVES + CORRECTS and shown.pairings:
            await self._correct(client, held, shown)
        elif (shown.due or shown.phase == "waiting") and luck > (0.9 if may_wait else 0.3):
            await self._start(client, held)

    async def _correct(self, client: Client, held: HeldTournament, shown: Tournament) -> None:
        """Mostly one of the latest pairings, so that some are running and some corrected twice."""
        chance = self.chance
        pairing = chance.choice(shown.pairings[-3:] if chance.random() < 0.8 else shown.pairings)
        verdict = chance.choice([*pairing.players, "draw", "draw", "none"])
        if len(pairing.players) > 1:  # It is no bye.
            winners = [verdict] if verdict in pairing.players else []
            with held.orders.sending(f"result of {pairing.number}", verdict):
                await client.tournaments.correct(
                    shown.id, pairing.number, winners, drawn=verdict == "draw"
                )

    async def _start(self, client: Client, held: HeldTournament) -> None:
        with held.orders.sending("start"):
            await client.tournaments.start(held.header.id)

    async def _end(self, client: Client, held: HeldTournament) -> None:
        with held.orders.sending("end"):
            await client.tournaments.end(held.header.id)


@contextlib.contextmanager
def _tolerating_strangers() -> Iterator[None]:
    """Whoever leaves before the start is forgotten, and then needs the code again."""
    try:
        yield
    except Refused as refusal:
        if refusal.code not in ("no_such_player", "no_such_tournament"):
            raise
