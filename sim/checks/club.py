"""Checks the records: that there is one set of them, and that each result counts exactly once."""

from collections import Counter
from collections.abc import Sequence

from sim.checks.stored import StoredMatches
from sim.machines import Machine
from sim.report import RunReport
from tictac.client import Client
from tictac.engine.referee import ABORTED, DESERTED


def check_keepers(machines: Sequence[Machine], report: RunReport) -> None:
    keepers = {id(it.records): it.name for it in machines if it.records.database is not None}
    if len(keepers) > 1:
        report.fail("two keepers", f"{' and '.join(keepers.values())} have records")


async def check_results(member: Client, stored: StoredMatches, report: RunReport) -> None:
    """Compare a member's profile and past matches with the stores' logs."""
    played = [it for it in stored.played_by(member.id) if it.lap]
    rated = [it.id for it in played if it.is_rated and it.ending not in (ABORTED, DESERTED)]
    expected = Counter(stored.games[match] for match in rated)
    profile = (await member.request("PRF", repeatable=True)).data
    counted = {game: it["games"] for game, it in profile.get("ratings", {}).items() if it["games"]}
    if counted != expected:
        report.fail("miscounted", f"{member.name} is rated for {counted}, and played {rated}")
    page = (await member.request("ARC", player=member.name, limit=1000, repeatable=True)).data
    listed = [it["instanceID"] for it in page["matches"]]
    is_whole = set(rated) <= set(listed) <= {it.id for it in played}
    if not is_whole or page["total"] != len(set(listed)):
        report.fail("miscounted", f"the archive has {listed} of {member.name}, who rated {rated}")
    report.counts.update({"rated results checked": len(rated), "archived": len(listed)})
