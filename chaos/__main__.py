"""`python -m chaos`: makes one run, and exits with status 1 if it finds any violation."""

import argparse
import asyncio
import itertools
import shutil
import statistics
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import chaos
from chaos.cluster import ChaosCluster
from chaos.plan import FaultRound, plan
from chaos.players import GAMES
from chaos.run import RunResult, run
from tests.support.postgres import MISSING, find_programs

MAX_SHOWN = 20


def main() -> int:
    options = _options()
    folder = Path(tempfile.mkdtemp(prefix="tictac-chaos-"))
    print(f"{options.faults} faults on {options.store}, seed {options.seed}. Logs: {folder}")
    rounds = plan(options.seed, options.faults, database=options.store == "postgresql")
    games = list(itertools.islice(itertools.cycle(GAMES), options.tables))
    with ChaosCluster(options.store, folder) as cluster:
        work = run(cluster, rounds, seed=options.seed, games=games, progress=_show_round)
        result = asyncio.run(work)
    _show_figures(result)
    if not result.violations:
        shutil.rmtree(folder)
        return 0
    for violation in result.violations[:MAX_SHOWN]:
        print(violation)
    result.record.save(folder / "record.json")
    print(f"The nodes' logs, and all that the clients were told, are in {folder}.")
    return 1


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m chaos", description=chaos.__doc__)
    parser.add_argument("--store", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--seed", type=int, default=1, help="picks the faults (default: 1)")
    parser.add_argument("--faults", type=int, default=12, help="how many (default: 12)")
    parser.add_argument("--tables", type=int, default=6, help="matches at a time (default: 6)")
    options = parser.parse_args()
    if options.faults < 0 or options.tables < 1:
        parser.error("--faults is 0 or more, and --tables 1 or more.")
    if options.store == "postgresql" and find_programs() is None:
        parser.error(MISSING)
    return options


def _show_round(faults: FaultRound, wait: float) -> None:
    print(f"{' + '.join(map(str, faults))}: clients waited up to {wait:.1f} s", flush=True)


def _show_figures(result: RunResult) -> None:
    logs = result.record.values()
    kinds = Counter(fault.kind for faults, _ in result.waits for fault in faults)
    waits_by_kind = defaultdict(list)
    for faults, wait in result.waits:
        waits_by_kind[faults[0].kind if len(faults) == 1 else "overlapping"].append(wait)
    print(f"\nFaults: {kinds.total()} in {len(result.waits)} rounds", dict(sorted(kinds.items())))
    print(f"Matches: {len(logs)}, of which strays: {sum(bool(log.may_end_by) for log in logs)}")
    print(f"Rated matches: {result.rated}")
    print(f"Moves acknowledged: {sum(m.seq is not None for it in logs for m in it.moves)}")
    print(f"States compared: {sum(len(log.told) for log in logs)}")
    print(f"Reconnections: {result.reconnections}")
    for kind, waits in sorted(waits_by_kind.items()):
        middle, worst = statistics.median(waits), max(waits)
        print(f"Longest wait, {kind}: median {middle:.1f} s, worst {worst:.1f} s, of {len(waits)}")
    print(f"Violations: {len(result.violations)}")


if __name__ == "__main__":
    raise SystemExit(main())
