"""The unfinished tournaments that the player has entered or organises."""

from dataclasses import dataclass, field

from tictac.client import Client, Refused, Tournament
from tictac.client.login import TEMPORARY


@dataclass
class OwnTournaments:
    """The ids of the player's unfinished tournaments.

    A guest's place in one belongs to their token, so the token must be kept while there are any.
    """

    ids: set[str] = field(default_factory=set)
    may_lack_some: bool = False
    """Whether the server was asked for them, and could not say."""

    async def load(self, client: Client) -> None:
        try:
            for phase in ("waiting", "playing"):
                page = await client.tournaments.find(mine=True, phase=phase)
                self.ids.update(it.id for it in page.items)
        except Refused as refusal:
            self.may_lack_some = refusal.code in (*TEMPORARY, "limit")
        else:
            self.may_lack_some = False

    def note(self, form: Tournament) -> None:
        if form.phase != "finished" and (form.you or form.organising):
            self.ids.add(form.id)
        else:
            self.ids.discard(form.id)
