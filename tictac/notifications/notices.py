"""What a notice says. It takes nothing from a game's state, and never a private match's code."""

from dataclasses import dataclass

from tictac.matches.bus import ChallengeIssued, TurnChanged

MOST_NAMED = 3
TEST_SECONDS = 300
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True, slots=True)
class MemberNotice:
    member: str
    title: str
    body: str
    seconds: float
    """For how long it is worth delivering."""
    match: str = ""
    link: str = ""
    is_private: bool = False

    def as_text(self, is_shared: bool) -> str:
        """The body for an operator's channel. A shared one must say whom it is for."""
        body = f"For {self.member}: {self.body}" if is_shared else self.body
        return f"{body}\n{self.link}" if self.link else body


def about(event: TurnChanged | ChallengeIssued, left: float, public_url: str) -> MemberNotice:
    match, game = event.match, event.game.title or event.game.name
    if isinstance(event, ChallengeIssued):
        member, sender = event.name, match.player(match.creator).name
        title = f"A challenge to {game}"
        body = f"{sender} challenges you to {game}. You have {duration(left)} to answer."
    else:
        member, title = match.player(event.seat).name, f"Your turn in {game}"
        others = [it.name for seat, it in enumerate(match.seats) if it and seat != event.seat]
        body = f"It's your turn in {game}{_against(others)}. You have {duration(left)} left."
    link = public_url and f"{public_url}/#/match/{match.id}"
    return MemberNotice(member, title, body, left, match.id, link, bool(match.code))


def trial(member: str, public_url: str) -> MemberNotice:
    body = "This is the test that you asked for. Your turns and challenges will come this way."
    return MemberNotice(member, "A test", body, TEST_SECONDS, link=public_url and f"{public_url}/")


def duration(seconds: float) -> str:
    """The time in the largest unit of which there are about two or more, such as `36 hours`."""
    unit, size = next((it for it in _UNITS if seconds >= 1.99 * it[1]), _UNITS[-1])
    # It rounds down, except that three days less a moment are still three days.
    count = max(1, int(seconds / size + 0.05))
    return f"{count} {unit}{'s' * (count != 1)}"


def _against(names: list[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} others"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return listed and f" against {listed}"
