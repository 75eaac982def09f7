"""Holds a contest: makes its tournament, enters the bots, and follows it to its end."""

import asyncio
import contextlib
import functools
import os
import secrets
from pathlib import Path

from tictac.arena import report, server
from tictac.arena.plan import FILE, STEM, Plan
from tictac.arena.screen import Screen
from tictac.client import Client, Refused, Tournament
from tictac.entrant.player import BotPlayer
from tictac.entrant.process import BotProcess, Forfeit
from tictac.system.errors import OperatorError
from tictac.system.tasks import TaskSet, until, wait_at_most

POLL = 0.25
OWN_FILES = "logs/*.log", "tictac.*sqlite*", "tictac.keeper", FILE


class Contest:
    """If it is stopped after the start, a Contest with the Plan in its folder carries on."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan, self._folder, self._screen = plan, folder, Screen(plan, folder)
        self._exits, self._players = contextlib.AsyncExitStack(), TaskSet()
        self._loading = asyncio.Semaphore(2 * (os.cpu_count() or 1))
        self._results, self._has_begun = report.ContestResults(), bool(plan.tournament)

    async def run(self) -> None:
        plan, game = self._plan, server.game_name(self._plan)
        async with self._exits as exits:
            (self._folder / "logs").mkdir(parents=True, exist_ok=True)
            exits.callback(self._remove_unused_folder)
            processes = await asyncio.gather(*map(self._load, plan.bots))
            self._address, self._screen.site = await server.open_server(plan, self._folder, exits)
            self._client = await self._log_in("")
            self._organiser = self._client.tournaments
            if not plan.tournament:
                options = plan.options_for(await self._client.games(game))
                plan.tournament = (await self._organiser.new(game, **options)).id
                exits.push_async_callback(self._cancel_unless_begun)
            contest = await self._organiser.standings(plan.tournament)
            clients = [await self._log_in(name) for name in plan.bots]
            plan.save(self._folder)
            exits.enter_context(self._screen.status)
            if contest.phase == "waiting":
                await self._enter(contest, clients)
                failed = [it for it, of in zip(clients, processes, strict=True) if of.loaded.fault]
                await wait_at_most(10, self._keep_unseated(contest, failed))
                await self._organiser.start(contest.id)
            self._has_begun = True
            exits.push_async_callback(self._players.close)
            for client, process in zip(clients, processes, strict=True):
                self._players.start(self._play(BotPlayer(client, process, contest, plan.seed)))
            await self._follow(contest)

    def _remove_unused_folder(self) -> None:
        if not self._has_begun:
            with contextlib.suppress(OSError):
                for file in [it for pattern in OWN_FILES for it in self._folder.glob(pattern)]:
                    file.unlink()
                (self._folder / "logs").rmdir()
                self._folder.rmdir()

    async def _cancel_unless_begun(self) -> None:
        if not self._has_begun:
            await wait_at_most(5, self._organiser.end(self._plan.tournament))

    async def _load(self, name: str) -> BotProcess:
        log = functools.partial(report.append, self._folder / "logs" / f"{name}.log")
        program = self._plan.bots[name]
        program.game_files, program.seed = self._plan.game_files, f"{self._plan.seed}:{name}"
        process = BotProcess(program, log)
        self._exits.push_async_callback(process.stop)
        async with self._loading:
            with contextlib.suppress(Forfeit):  # `_play` gets it again.
                await process.load()
        return process

    async def _log_in(self, name: str) -> Client:
        """A bot whose name is taken gets another on the server. The organiser's `name` is ""."""
        login, token = self._plan.logins.get(name, (name, None))
        connect = functools.partial(server.connect, self._address, self._plan.tls)
        try:
            client = await connect(login, token)
        except Refused as refusal:
            if refusal.code != "name_taken" or token:
                raise
            if not name:
                raise OperatorError(f"{login} is in use. Choose another --contest NAME.") from None
            client = await connect(f"{name[:STEM]}.{secrets.token_hex(2)}", None)
        self._exits.push_async_callback(client.close)
        self._plan.logins[name] = client.name, client.token
        self._results.names[client.name] = name or client.name
        return client

    async def _enter(self, contest: Tournament, clients: list[Client]) -> None:
        missing = contest.seats - len(clients)
        if missing > 0 and not self._plan.remote:
            raise OperatorError(f"It takes {contest.seats} bots. A file may be repeated.")
        for client in clients:
            await client.tournaments.join(contest.id, code=contest.code)
        while self._plan.remote:
            rows = (await self._organiser.standings(contest.id)).standings
            others = [it for it in rows if it.name not in {client.name for client in clients}]
            here = sorted(it.name for it in others if it.status != "away")
            if self._screen.is_time_to_start(contest, here, max(1, missing)):
                for name in {it.name for it in others}.difference(here):
                    await self._organiser.remove(contest.id, name)
                break
            await asyncio.sleep(POLL)

    async def _keep_unseated(self, contest: Tournament, failed: list[Client]) -> None:
        """Bots that failed to load are removed after the start. Until then they must be `away`."""
        await asyncio.gather(*[it.close() for it in failed])
        names = {it.name for it in failed}
        while names:
            rows = (await self._organiser.standings(contest.id)).standings
            if all(it.status == "away" for it in rows if it.name in names):
                return
            await asyncio.sleep(POLL)

    async def _play(self, player: BotPlayer) -> None:
        try:
            await player.play()
        except Forfeit as fault:
            self._results.unloaded[player.client.name] = str(fault)
            with contextlib.suppress(Refused):  # The contest is over.
                await self._organiser.remove(player.tournament.id, player.client.name)
        except (Refused, OSError) as error:
            self._screen.say(f"{player.client.name} has stopped: {error}")

    async def _follow(self, contest: Tournament) -> None:
        cursor, lines = "0", self._folder / "matches.txt"
        lines.write_text("")
        try:
            while True:
                contest = await self._organiser.changes(contest.id, cursor)
                cursor, results = contest.cursor, self._results.add(contest)
                self._screen.show_progress(contest, results)
                if results:
                    report.append(lines, "\n".join(map(report.describe, results)))
                if contest.phase == "finished" and not contest.next:
                    break
                await asyncio.sleep(0 if contest.next else POLL)
            await until(lambda: not self._players, 3)  # A stalled bot has yet to print its stack.
        finally:
            self._screen.report(contest, self._results)
        if not self._plan.server:
            await wait_at_most(10, self._wait_for_remote_bots(contest))

    async def _wait_for_remote_bots(self, contest: Tournament) -> None:
        """They ask our node for their places, and then leave."""
        remote = {it.name for it in contest.standings} - self._results.names.keys()
        while any(it.name in remote for it in (await self._client.players(limit=1000)).players):
            await asyncio.sleep(POLL)
