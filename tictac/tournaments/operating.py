"""What an operator may do about tournaments: list those that are unfinished, and end one."""

from tictac.cluster.messages import Caller
from tictac.cluster.tournament_messages import DirectorCall
from tictac.protocol.club.tournaments import EndTournament
from tictac.protocol.tournament_forms import TournamentInfo
from tictac.system.errors import OperatorError
from tictac.tournaments import forms
from tictac.tournaments.director import Director
from tictac.tournaments.orders import NO_SUCH_TOURNAMENT
from tictac.tournaments.requests import ListUnfinished, TournamentPage


async def list_tournaments(director: Director, limit: int) -> tuple[list[TournamentInfo], int]:
    """The newest `limit` of them, private ones too, and how many there are."""
    records = director.records
    page = await records.run(ListUnfinished(limit)) if await records.find() else TournamentPage()
    return [forms.info(header, False) for header, _ in page.entries], page.total


async def end_tournament(director: Director, tournament: str) -> None:
    """End it as its organiser could."""
    unknown = OperatorError(f"There is no tournament {tournament}; see tictac tournaments.")
    if not await director.records.find():
        raise unknown
    nobody = Caller(director.records.keeper.router.name, 0)
    order = DirectorCall(tournament, nobody, EndTournament(tournament), moderator=True)
    answer = await director.ask(order)
    if answer.error:
        raise unknown if answer.error == NO_SUCH_TOURNAMENT.code else OperatorError(answer.payload)
