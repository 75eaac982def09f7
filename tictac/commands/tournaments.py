"""TRN: making, entering, running and reading tournaments."""

from dataclasses import dataclass
from typing import get_args

from msgspec.structs import replace

from tictac.accounts.requests import Member
from tictac.cluster.messages import Call
from tictac.cluster.tournament_messages import DirectorCall
from tictac.commands import tournament_parser
from tictac.moderation.requests import CheckModerator
from tictac.protocol.club import tournaments as cmd
from tictac.protocol.text import to_comments, to_fields, to_json
from tictac.protocol.verbs import Verb
from tictac.ratings.requests import ReadSeeker
from tictac.records.access import Records
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RefusalError
from tictac.tournaments import replies
from tictac.tournaments import requests as rq
from tictac.tournaments.director import Director
from tictac.tournaments.founding import TournamentFounder
from tictac.tournaments.orders import NO_SUCH_TOURNAMENT

PGN_A_PAGE = 100_000
"""Roughly the most characters in one reply."""


@dataclass
class TournamentHandlers:
    """The director answers all that is about one tournament."""

    records: Records
    founder: TournamentFounder
    director: Director

    async def new(self, call: Call, command: cmd.NewTournament) -> str:
        header, mode = await self.founder.create(call.caller, command), call.caller.mode
        text, code = header.id, {"code": header.code} if header.code else {}
        if code:
            text += f" {to_json(code)}" if mode == "json" else to_fields(code)
        advice = [
            f"Players enter with: TRN 1 join {header.id}{to_fields(code)}",
            f"You start it with:  TRN 1 start {header.id}",
        ]
        return text + to_comments(advice) if mode == "board" else text

    async def search(self, call: Call, it: cmd.ListTournaments) -> str:
        filters = it.phase, it.game, it.organiser, it.mine, it.limit, it.before
        request = rq.SearchTournaments(call.caller.player, *filters)
        page = await self.records.run(request) if await self.records.find() else rq.TournamentPage()
        return replies.listing(call.caller.mode, page)

    async def ask(
        self, call: Call, command: cmd.AskedOfDirector | cmd.ExportTournament
    ) -> str | Refusal:
        if not await self.records.find():
            return NO_SUCH_TOURNAMENT
        caller, question = call.caller, DirectorCall(command.tournament, call.caller, command)
        if caller.device and isinstance(command, cmd.JoinTournament):
            question = replace(
                question, rating=await self._rating(caller.player, command.tournament)
            )
        answer = await self.director.ask(question, isinstance(command, cmd.TournamentChange))
        is_refused = answer.error in ("forbidden", NO_SUCH_TOURNAMENT.code)
        may_overrule = is_refused and caller.device and isinstance(command, cmd.OrganisersOrder)
        if may_overrule and await self._is_moderator(Member.of(caller)):
            answer = await self.director.ask(replace(question, moderator=True))
        return Refusal(answer.payload, answer.error) if answer.error else answer.payload

    async def export(self, call: Call, command: cmd.ExportTournament) -> str | Refusal:
        """For PGN, the director only says whether the caller may have it."""
        answer = await self.ask(call, command)
        if command.format != "pgn" or isinstance(answer, Refusal):
            return answer
        request = rq.ReadGameFiles(command.tournament, min(command.after, 1 << 30), PGN_A_PAGE)
        text, after = await self.records.run(request)
        if not (text or command.after):
            return Refusal("No match of that tournament has ended with a PGN.", "bad_argument")
        return replies.file_page(call.caller.mode, command, text, after)

    async def _rating(self, account: str, tournament: str) -> int:
        """The rating by which a member is seeded. Only a rated tournament goes by ratings."""
        game = await self.records.run(rq.ReadRatedGame(tournament))
        return (await self.records.run(ReadSeeker(account, game))).rating if game else 0

    async def _is_moderator(self, member: Member) -> bool:
        try:
            await self.records.run(CheckModerator(member))
        except RefusalError as error:
            if error.refusal.code != "forbidden":
                raise
            return False
        return True


# fmt: off
ROWS = [
    Verb(cmd.NewTournament, "new host", TournamentHandlers.new,
         f"TRN id {'|'.join(tournament_parser.FORMS)} …",
         "Hold, enter or follow a tournament. An action alone, as in TRN 1 new, gives its form.",
         tournament_parser.parse, cost="heavy", needs=type),
    Verb(cmd.ListTournaments, "own node", TournamentHandlers.search,
         cost="heavy", needs=type, word="TRN"),
    Verb(cmd.ExportTournament, "own node", TournamentHandlers.export,
         cost="heavy", needs=type, word="TRN"),
    *(Verb(it, "own node", TournamentHandlers.ask, cost="heavy", needs=type, word="TRN")
      for it in get_args(cmd.AskedOfDirector)),
]
# fmt: on
