"""A whole contest, from the plan to the table."""

import asyncio
import contextlib
import functools
import os
import secrets
import tempfile
import time
from pathlib import Path

from tictac.arena import notes, report
from tictac.arena.brain import Brain
from tictac.arena.contest import play_all
from tictac.arena.hall import MOST_BOTS, Hall, open_hall
from tictac.arena.listener import Listener
from tictac.arena.local import LocalEntrant
from tictac.arena.plan import STEM, Plan, name_bots
from tictac.arena.schedule import round_robin
from tictac.arena.screen import Screen
from tictac.arena.standings import Result, standings
from tictac.arena.terms import Entrant, Terms
from tictac.arena.umpire import Umpire
from tictac.arena.venue import Venue, find_game, game_in, is_file, named_venue, own_venue
from tictac.client import Client, GameInfo, Refused
from tictac.errors import OperatorError
from tictac.protocol.names import fold, random_word

LISTED = 20
"""Up to so many matches are listed under the table."""


class Organiser:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._screen = plan, Screen()
        self._files = name_bots(plan.files)
        self._exits = contextlib.AsyncExitStack()
        self._entrants: dict[str, Entrant] = {}
        self._results: list[Result] = []
        self._told: set[object] = set()
        self._hall: Hall | None = None
        self._folder = Path()

    async def run(self) -> None:
        """However it ends, what was played is reported, and all that was started is stopped."""
        plan = self._plan
        for file in filter(None, (plan.csv, plan.json)):
            if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
                raise OperatorError(f"{file} can't be written.")
        async with self._exits:
            venue, name = await self._open_venue()
            listener = await self._log_in(venue)
            game, terms = await self._agree(listener.client, name, private=not venue.dealer)
            await self._admit(venue, listener, terms)
            try:
                await self._play(Umpire(listener, game, terms, plan.seed, venue.dealer), terms)
            finally:
                if self._results:
                    self._report(venue, name)
            if self._hall:
                await self._hall.announce(self._verdicts())

    async def _open_venue(self) -> tuple[Venue, str]:
        plan = self._plan
        if plan.server:
            name = game_in(Path(plan.game)).name if is_file(plan.game) else plan.game.lower()
            venue = named_venue(plan.server, plan.tls)
            self._make_folder()
            return venue, name
        found = find_game(plan.game)
        self._make_folder()
        door = (plan.bind, plan.port) if plan.remote else None
        own = own_venue(plan.game, found, self._folder, door)
        return await self._exits.enter_async_context(own), found[0].name

    def _make_folder(self) -> None:
        """If nothing comes to be played, it is removed again, with the store that it holds."""
        if (out := self._plan.out) is None:
            out = Path(time.strftime("arena-%Y%m%d-%H%M%S"))
            if out.exists():
                out = Path(tempfile.mkdtemp(prefix=f"{out}-", dir="."))
        elif out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise OperatorError(f"--out needs a new or empty folder, and {out} is neither.")
        (out / "logs").mkdir(parents=True)
        self._folder = out
        self._exits.callback(self._tidy)

    def _tidy(self) -> None:
        if not self._results:
            with contextlib.suppress(OSError):
                (self._folder / "logs").rmdir()
                for file in self._folder.glob("tictac.sqlite*"):
                    file.unlink()
                self._folder.rmdir()

    async def _log_in(self, venue: Venue) -> Listener:
        name = notes.organiser(self._plan.contest if self._plan.remote else random_word(8))
        try:
            return await self._exits.enter_async_context(Listener(await venue.connect(name)))
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
            raise OperatorError(
                f"Somebody is logged in there as {name}. Choose another --contest NAME."
            ) from None

    async def _agree(self, client: Client, name: str, private: bool) -> tuple[GameInfo, Terms]:
        """Find out now whatever would otherwise spoil every match."""
        plan = self._plan
        game = next((it for it in await client.games(name) if it.name == name), None)
        if game is None:
            raise OperatorError(f"The server has no game called {name}.")
        least = max(2, game.min_seats)
        seats = plan.seats or least
        terms = Terms(name, seats, plan.clock, plan.match_time, dict(plan.options), private)
        trial = await client.new(name, **{**terms.for_new(), "private": True})
        await client.resign(trial.match)
        if trial.capacity < least:
            raise OperatorError(f"{name} is for one player, so bots can't meet in it.")
        if not least <= seats <= trial.capacity:
            raise OperatorError(f"--seats is from {least} to {trial.capacity} for {name}.")
        if len(self._files) < seats and not plan.remote:
            raise OperatorError(f"It takes {seats} bots to play {name}. A file may be repeated.")
        return game, terms

    async def _admit(self, venue: Venue, listener: Listener, terms: Terms) -> None:
        for name, file in self._files.items():
            self._entrants[name] = await self._seat_locally(venue, name, file)
        if self._plan.remote:
            opening = open_hall(listener, terms.game, self._files)
            self._hall = await self._exits.enter_async_context(opening)
            self._invite(venue)
            least = max(1, terms.seats - len(self._files))
            await self._screen.gather(self._hall, least, self._plan.expect)
            self._entrants |= {entrant.name: entrant for entrant in self._hall.close_entries()}

    async def _seat_locally(self, venue: Venue, name: str, file: Path) -> LocalEntrant:
        try:
            client = await venue.connect(name)
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
            client = await venue.connect(f"{name[:STEM]}.{secrets.token_hex(2)}")
        listener = await self._exits.enter_async_context(Listener(client))
        brain = Brain(file, f"{self._plan.seed}:{fold(name)}")
        entrant = LocalEntrant(name, brain, listener, functools.partial(self._keep, name))
        self._exits.push_async_callback(entrant.close)
        return entrant

    def _invite(self, venue: Venue) -> None:
        plan = self._plan
        flags = " --tls" * plan.tls + (f" --contest {plan.contest}" if plan.contest else "")
        self._screen.say(f"To enter:  tictac bot FILE {venue.shown} --name YOURNAME{flags}")
        if not plan.server and plan.bind == "127.0.0.1":
            self._screen.say("Only this machine can connect. To let others in, add --bind 0.0.0.0.")

    async def _play(self, umpire: Umpire, terms: Terms) -> None:
        plan, entrants = self._plan, self._entrants
        fixtures = round_robin(list(entrants), terms.seats, plan.rounds, plan.seed)
        self._screen.say(
            f"{terms.game}: {len(entrants)} bots, {len(fixtures)} matches,"
            f" {terms.clock:g} s a move, --seed {plan.seed}"
        )
        jobs = plan.jobs or (MOST_BOTS if plan.remote else os.cpu_count() or 1)
        playing = asyncio.ensure_future(
            play_all(
                fixtures, entrants, umpire.hold, self._record, jobs=jobs, patience=plan.patience
            )
        )
        try:
            with self._screen.progress(len(fixtures)) as show:
                while not playing.done():
                    away = ", ".join(name for name, it in entrants.items() if it.away)
                    show(len(self._results), away and f"Away: {away}")
                    for name in self._hall.late if self._hall else ():
                        self._say_once(name, f"{name} came too late for this contest.")
                    await asyncio.wait([playing], timeout=0.1)
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        playing.result()

    def _record(self, result: Result) -> None:
        self._results.append(result)
        report.append(self._folder / "matches.txt", report.describe(result))
        for name, why in result.forfeits.items():
            self._say_once((name, why[:12]), f"Forfeit: {report.fault_line(name, why)}")

    def _say_once(self, subject: object, text: str) -> None:
        if subject not in self._told:
            self._told.add(subject)
            self._screen.say(text)

    def _keep(self, name: str, match: str, fault: str, output: str) -> None:
        if fault or output:
            entry = report.log_entry(match, fault, output)
            report.append(self._folder / "logs" / f"{name}.log", entry)

    def _report(self, venue: Venue, game: str) -> None:
        plan, results, say = self._plan, self._results, self._screen.say
        table = standings(list(self._entrants), results)
        self._screen.table(table)
        if len(results) <= LISTED:
            for result in sorted(results, key=lambda result: result.number):
                say(report.describe(result))
            say()
        say(f"Every match, with its replay's id: {self._folder / 'matches.txt'}")
        if any((self._folder / "logs").iterdir()):
            say(f"Tracebacks, and what bots printed: {self._folder / 'logs'}")
        if replay := next((result.replay for result in results if result.replay), ""):
            site = "127.0.0.1:8000" if venue.reopen else venue.shown
            if venue.reopen:
                say(f"To see replays, run: {venue.reopen}")
            page = f"http{'s' * venue.tls}://{site}/#/replay/{replay}"
            say(f"{'and open, for one,' if venue.reopen else 'A replay:'} {page}")
        if plan.csv:
            plan.csv.write_text(report.as_csv(table), encoding="utf-8-sig", newline="")
        if plan.json:
            plan.json.write_text(report.as_json(game, plan.seed, table, results), encoding="utf-8")

    def _verdicts(self) -> dict[str, str]:
        table = standings(list(self._entrants), self._results)
        return {
            row.bot: f"Place {row.rank} of {len(table)}: won {row.won}, drew {row.drawn},"
            f" lost {row.lost}. Rating {row.rating:.1f}."
            for row in table
        }
