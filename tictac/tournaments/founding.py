"""Makes a new tournament, on a node that has its game and so can try its options out."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from tictac.cluster.messages import Caller
from tictac.config.settings import Settings
from tictac.engine.state import Lineup, Player
from tictac.matches.creation import CODE_LENGTH, NOT_NOW, MatchCreator, MatchSpec
from tictac.protocol.club.tournaments import ID_LENGTH, NewTournament, TournamentRules
from tictac.protocol.names import random_word
from tictac.protocol.tournament_forms import TournamentRef
from tictac.records.access import Records
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RefusalError
from tictac.tournaments.orders import NEEDS_ACCOUNT
from tictac.tournaments.requests import CreateTournament
from tictac.tournaments.rounds import DAY, MEMBERS_WAIT
from tictac.tournaments.state import person_of
from tictac.tournaments.stored import TournamentHeader

KEEP_GUESTS = 90 * DAY
"""The least time for which a guest's tournament is kept. A member's is kept as the archive is."""


@dataclass
class TournamentFounder:
    records: Records
    creator: MatchCreator
    settings: Settings

    async def create(self, caller: Caller, command: NewTournament) -> TournamentHeader:
        """Raises RefusalError if it makes none."""
        environment, rules = self.records.environment, command.rules
        now, random = environment.time.wall_ms(), environment.random
        if rules.seed is not None and not self.settings.takes_seeds:
            raise RefusalError("Nobody may choose a match's seed on this server.", "forbidden")
        if rules.rated and not caller.device:
            raise RefusalError(NEEDS_ACCOUNT.reason, NEEDS_ACCOUNT.code)
        due = (command.start or now) + round(1000 * command.delay)
        if not now <= due <= now + MEMBERS_WAIT:
            reason = f"start is a time from now to {MEMBERS_WAIT // DAY} days ahead."
            raise RefusalError(reason, "bad_argument")
        lots = random.getrandbits(62) if rules.lots is None else rules.lots
        header = TournamentHeader(
            random_word(random.choice, ID_LENGTH),
            replace(self._tried(caller, rules), lots=lots),
            person_of(caller),
            now,
            self._keep(caller),
            code=random_word(random.choice, CODE_LENGTH) if rules.new.private else "",
            due=due if command.start or command.delay else 0,
        )
        await self.records.keeper.ensure_records()
        most = self.settings.limits.tournaments
        kept_for_members = 0 if caller.device else most // 10
        await self.records.run(CreateTournament(header, most - kept_for_members))
        return header

    def _tried(self, caller: Caller, rules: TournamentRules) -> TournamentRules:
        """The rules with what the game leaves to be said, once a match could begin under them."""
        if (game := self.creator.games.get(rules.new.game)) is None:
            raise RefusalError(NOT_NOW.reason, NOT_NOW.code)
        least = max(2, game.min_seats)
        if game.max_seats < least:
            raise RefusalError(
                f"{game.name} is for one player, so nobody meets in it.", "bad_argument"
            )
        if not least <= (seats := rules.seats or least) <= game.max_seats:
            reason = f"seats is from {least} to {game.max_seats} for {game.name}."
            raise RefusalError(reason, "bad_argument")
        players = tuple(Player(f"id{n}", f"player{n}", account=rules.rated) for n in range(seats))
        lineup = Lineup(TournamentRef("", 1, 1), players)
        match = self.creator.try_out(MatchSpec(rules.new, players[0], lineup), caller)
        if isinstance(match, Refusal):
            raise RefusalError(match.reason, match.code)
        has_terms_clock = "clock.move" in rules.new.options
        new = rules.new if has_terms_clock else replace(rules.new, clock=match.clock)
        return replace(rules, new=new, seats=seats, least=least)

    def _keep(self, caller: Caller) -> int | None:
        settings = self.settings
        if caller.device:
            return (
                max(KEEP_GUESTS, round(settings.keep_archived * DAY))
                if settings.keep_archived
                else None
            )
        keep = settings.keep_finished
        return None if keep == math.inf else max(KEEP_GUESTS, round(1000 * keep))
