"""TRN: holding, entering and following tournaments."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from tictac.client.answers import Record
from tictac.client.pages import Page, page_of
from tictac.client.quoting import word
from tictac.protocol.forms import Reply
from tictac.protocol.tournament_forms import Tournament, TournamentInfo

_LAST_CURSOR = str(1 << 62)


@dataclass(repr=False)
class Tournaments:
    """Use it as `client.tournaments`. Only a stranger to a private tournament needs its `code`."""

    _request: Callable[..., Awaitable[Reply]]

    async def new(self, game: str, /, format: str, **options: object) -> Tournament:
        """Make a tournament, with the options of `TRN new`. The caller has not entered it."""
        reply = await self._request("TRN", "new", word(game), format=format, **options)
        return await self.show(reply.match)

    async def find(self, **filters: object) -> Page[TournamentInfo]:
        """A page of tournaments, newest first, with the options of `TRN list`."""
        return page_of(await self._ask("list", **filters), "tournaments", TournamentInfo)

    async def show(
        self,
        tournament: str,
        *,
        code: str | None = None,
        known: Tournament | None = None,
        top: int | None = None,
    ) -> Tournament:
        """A tournament with all its pairings. Given what is `known`, only changes are fetched."""
        pairings = {it.number: it for it in known.pairings} if known else {}
        after = known.cursor if known else "0"
        while True:
            page = await self.changes(tournament, after, code=code, top=top)
            pairings |= {it.number: it for it in page.pairings}
            if (after := page.next or "") == "":
                break
        ordered = [pairings[number] for number in sorted(pairings)]
        unplayed = [it for it in ordered if not it.match]
        return replace(page, matches=[it for it in ordered if it.match], unplayed=unplayed)

    async def changes(
        self, tournament: str, after: str, *, code: str | None = None, top: int | None = None
    ) -> Tournament:
        """One reply to `TRN show`: it has only pairings that have changed since that `cursor`."""
        reply = await self._ask("show", tournament, after=after, code=code or None, top=top)
        return msgspec.convert(reply.data, Tournament)

    async def standings(self, tournament: str, *, code: str | None = None) -> Tournament:
        """A tournament without its pairings, which may be many."""
        return await self.changes(tournament, _LAST_CURSOR, code=code)

    async def join(self, tournament: str, *, code: str | None = None) -> None:
        """Enter, or come back after leaving or being left out."""
        await self._ask("join", tournament, code=code or None)

    async def leave(self, tournament: str) -> None:
        await self._ask("leave", tournament)

    async def report_fault(self, tournament: str, match: str, text: str) -> None:
        """Tell the organiser why a program fails in a match. Call `join` once it is ready again."""
        await self._ask("fault", tournament, match, text=text[:200])

    async def start(self, tournament: str) -> None:
        """Start now, or end a pause."""
        await self._request("TRN", "start", word(tournament))

    async def remove(self, tournament: str, name: str) -> None:
        await self._ask("remove", tournament, name)

    async def correct(
        self, tournament: str, number: int, winners: Sequence[str] = (), *, drawn: bool = False
    ) -> None:
        """Give a pairing its result. With no winners, and not `drawn`, nobody scores."""
        verdict = "".join(f"{it}," for it in winners) or ("draw" if drawn else "none")
        await self._ask("result", tournament, str(number), verdict)

    async def end(self, tournament: str) -> None:
        """Finish now, with the results that there are."""
        await self._request("TRN", "end", word(tournament))

    async def export(self, tournament: str, format: str, *, code: str | None = None) -> Record:
        """The results as `csv` or `json`, or a chess tournament's games as `pgn`."""
        texts: list[str] = []
        after = None
        while after or not texts:
            reply = await self._ask("export", tournament, format, code=code or None, after=after)
            texts.append(reply.data["text"])
            after = reply.data.get("next")
        return Record(reply.data["name"], reply.data["mediaType"], "".join(texts))

    async def _ask(self, /, *words: str, **options: object) -> Reply:
        return await self._request("TRN", *map(word, words), repeatable=True, **options)
