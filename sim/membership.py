"""A simulated person's account: registering, new passwords, a second device, and a thief."""

import asyncio
import contextlib
import itertools
from dataclasses import dataclass, field
from random import Random

from sim.workload import Workload, connect
from tictac.client import Client, Disconnected, Refused, events
from tictac.protocol.names import ACCOUNT_TOKEN
from tictac.system.tasks import wait_at_most

JOINS, HAS_A_PHONE, NEW_DEVICE = 0.8, 0.4, 0.3
"""The shares of people who will register and who use two devices, and of visits by password."""
REGISTERS, CHANGES_PASSWORD = 0.3, 0.04
"""The shares of errands that do so."""
BETWEEN_TRIES = (2.0, 8.0)
RIVALS_HOST, THIEF_HOST = "10.0.3.1", "10.0.3.2"


@dataclass
class Membership:
    """It outlives the person's clients, any of which may end in the middle of a command."""

    name: str
    work: Workload
    chance: Random
    token: str
    password: str = ""
    """Empty until a REG has been sent."""
    phone: Client | None = None
    _next_password: str = ""
    """One that a PWD may have set."""
    _given_up: list[str] = field(default_factory=list)
    """Tokens of other devices, or the guest's, which are not yet known to be revoked."""
    _revoked: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._joins = self.work.people != "guests" and self.chance.random() < JOINS
        self.has_phone = self._joins and self.chance.random() < HAS_A_PHONE

    @property
    def is_member(self) -> bool:
        return self.token.startswith(ACCOUNT_TOKEN)

    async def log_in(self, host: str) -> Client:
        # With a PWD in doubt, the token is all that is sure to work.
        is_new = self.is_member and not self._next_password and self.chance.random() < NEW_DEVICE
        token = "" if is_new else self.token
        password = self.password if is_new or not self.is_member else ""
        client = await connect(self.work, self.name, host, token, self.chance, password)
        self.note_token(client)
        return client

    def note_token(self, client: Client) -> None:
        if client.token != self.token:
            (self._given_up if self.is_member else self._revoked).append(self.token)
            self.token = client.token
            note_holder(self.work, client)

    async def run_errand(self, client: Client) -> None:
        luck = self.chance.random()
        if self._joins and not client.account.exists and luck < REGISTERS:
            self.password = f"{self.name}-password"
            seats = [it.match for it in client.states.values() if it.seat is not None]
            await client.account.register(self.password)
            self._check_marked(client.id, seats)
        elif client.account.exists and luck < CHANGES_PASSWORD and not self._next_password:
            ending = list(self._given_up)
            self._next_password = f"{self.password}+"
            await client.account.change_password(self.password, self._next_password)
            self.password, self._next_password = self._next_password, ""
            self._revoked += ending
            self.work.report.counts["passwords changed"] += 1
        self.note_token(client)

    def _check_marked(self, player: str, matches: list[str]) -> None:
        """A thief seldom comes at just the wrong moment, so this looks at the stored seats.

        On a shared store, REG may miss a match that is changing owners. There, no token of a guest
        logs in while the records are away, so the seat is safe without its mark.
        """
        self.work.report.counts["registered with a seat"] += bool(matches)
        for match in map(self.work.stored.states.__getitem__, matches):
            is_seated = match.phase != "finished" and match.seat_of(player) is not None
            if (
                is_seated
                and player not in match.accounts()
                and not self.work.stored.unclosed[match.id].shared
            ):
                detail = f"{self.name}'s first token could still reach {match.id}"
                self.work.report.fail("intruded", detail)

    async def keep_a_phone(self, host: str) -> None:
        """A second device, which only listens. It must be told of every ending too."""
        while True:
            await asyncio.sleep(self.chance.uniform(*BETWEEN_TRIES))
            if not self.is_member or self._next_password:
                continue
            try:
                phone = self.phone = await connect(
                    self.work, self.name, host, "", self.chance, self.password
                )
                self._given_up.append(phone.token)
                async for event in phone:
                    self.work.report.counts["heard on a phone"] += isinstance(
                        event, events.MatchFinished
                    )
            except (Disconnected, Refused) as error:
                if error.code not in ("revoked", "bad_login"):
                    raise
            finally:
                phone_in_use, self.phone = self.phone, None
                if phone_in_use is not None:
                    await phone_in_use.close()

    async def steal_tokens(self) -> None:
        """Try the tokens that have been revoked. A guest's may log in, but must get no seat."""
        work, chance = self.work, self.chance
        while not work.winding_down:
            await asyncio.sleep(chance.uniform(*BETWEEN_TRIES))
            if self._revoked:
                token = chance.choice([self._revoked[0], chance.choice(self._revoked)])
                work.report.counts["revoked tokens tried"] += 1
                with contextlib.suppress(Refused, Disconnected):
                    await self._intrude(await connect(work, self.name, THIEF_HOST, token, chance))

    async def _intrude(self, thief: Client) -> None:
        async def listen() -> None:
            async for event in thief:
                if isinstance(event, events.StateChanged) and event.state.seat is not None:
                    report.fail("intruded", f"{self.name}'s first token got {event.match}")

        report = self.work.report
        try:
            if thief.account.exists:
                report.fail("intruded", f"a revoked token of {self.name} logged in")
            report.counts["first tokens let in unchecked"] += 1
            await wait_at_most(self.chance.uniform(*BETWEEN_TRIES), listen())
        finally:
            await thief.close()


def note_holder(work: Workload, client: Client) -> None:
    if client.account.exists and work.holders.setdefault(client.name, client.id) != client.id:
        work.report.fail("two holders", f"two people have registered {client.name}")


async def race_for_names(work: Workload, chance: Random) -> None:
    """Now and then, two strangers try to register one name, on whichever nodes let them in."""

    async def register(name: str, password: str, chance: Random) -> None:
        with contextlib.suppress(Refused, Disconnected):
            client = await connect(work, name, RIVALS_HOST, "", chance)
            try:
                await client.account.register(password)
                note_holder(work, client)
            finally:
                await client.close()

    for number in itertools.takewhile(lambda _: not work.winding_down, itertools.count()):
        await asyncio.sleep(chance.uniform(*BETWEEN_TRIES))
        tries = (register(f"rival{number}", it * 8, Random(chance.random())) for it in "xy")
        await asyncio.gather(*tries)
