"""`tictac bench`."""

import json
import math
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tictac.cli.common import run
from tictac.protocol.text import escape
from tictac.system.errors import OperatorError
from tictac.system.network import raise_file_limit

if TYPE_CHECKING:
    from tictac.bench.load import LoadOptions, LoadResult

BOUNDS_MS = (0.5, 1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000)
SHARES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}
BAR = 40
BUSY = 0.85
SPARE_FILES = 32


def bench(
    addresses: Annotated[
        list[str],
        typer.Argument(metavar="HOST[:PORT]...", help="One node, several, or a proxy before them."),
    ],
    players: Annotated[
        int, typer.Option(min=2, max=1_000_000, metavar="N", help="Two share each match.")
    ] = 400,
    pace: Annotated[
        float,
        typer.Option(
            min=0, max=120, metavar="SECONDS", help="Between a match's moves; 0 is flat out."
        ),
    ] = 1.0,
    seconds: Annotated[
        float, typer.Option(min=0.1, max=86_400, metavar="N", help="How long to measure.")
    ] = 10.0,
    tls: Annotated[bool, typer.Option("--tls", help="The server has a certificate.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Put a cluster of yours under load, and see how long a move takes."""
    from tictac.bench.load import LoadOptions
    from tictac.client import parse_address

    try:
        places = [parse_address(address) for address in addresses]
    except ValueError as error:
        raise OperatorError(str(error)) from None
    if players % 2 or math.isnan(pace + seconds):
        raise OperatorError("--players takes an even number; --pace and --seconds take numbers.")
    if (files := raise_file_limit()) < players + SPARE_FILES:
        raise OperatorError(f"This process may open only {files} files. Raise ulimit -n.")
    options = LoadOptions(places, players, pace, tls)
    report = summarise(options, run(_measure(options, seconds)))
    print(json.dumps(report) if as_json else describe(report))
    if report["errors"] or not report["moves"]:
        raise typer.Exit(1)


async def _measure(options: "LoadOptions", seconds: float) -> "LoadResult":
    from rich.console import Console
    from rich.progress import Progress

    from tictac.bench.load import LoadRun

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, refresh_per_second=2
    ) as bar:
        task = bar.add_task("", total=1)

        def show(stage: str, done: float) -> None:
            bar.update(task, description=stage, completed=min(done, 0.999))

        async with LoadRun(options, show) as load:
            return await load.measure(seconds)


def summarise(options: "LoadOptions", result: "LoadResult") -> dict[str, Any]:
    """The figures of a run, as `--json` prints them. The last bin's `up_to_ms` is null."""
    stats, latencies = result.stats, result.stats.latencies
    bins = latencies.bins([bound / 1000 for bound in BOUNDS_MS])
    return {
        "players": options.players,
        "pace": options.pace,
        "seconds": round(result.seconds, 2),
        "moves": len(latencies),
        "moves_per_s": round(len(latencies) / result.seconds, 1),
        "latency_ms": {
            name: round(1000 * latencies.percentile(share), 2) for name, share in SHARES.items()
        },
        "histogram": [
            {"up_to_ms": bound, "moves": count}
            for bound, count in zip((*BOUNDS_MS, None), bins, strict=True)
        ],
        "errors": [
            {"code": code, "count": count, "example": stats.examples[code]}
            for code, count in stats.errors.most_common()
        ],
        "generator_load": round(result.own_load, 2),
    }


def describe(report: dict[str, Any]) -> str:
    lines = [
        f"{report['players']:,} players made {report['moves']:,} moves in {report['seconds']:g} s:"
        f" {report['moves_per_s']:,.0f} a second."
    ]
    if report["moves"]:
        figures = ", ".join(f"{name} {ms:g} ms" for name, ms in report["latency_ms"].items())
        lines += [f"Until the opponent has a move: {figures}.", "", *_bars(report["histogram"]), ""]
    lines += [
        escape(f"{error['count']:,} times {error['code']}: {error['example']}")
        for error in report["errors"]
    ] or ["No errors."]
    if report["generator_load"] > BUSY:
        lines.append("This process was the bottleneck. Run several, on other machines if you can.")
    return "\n".join(lines)


def _bars(bins: list[dict[str, Any]]) -> list[str]:
    used = [index for index, it in enumerate(bins) if it["moves"]]
    most = max(it["moves"] for it in bins)
    rows = []
    for it in bins[used[0] : used[-1] + 1]:
        label = "more" if it["up_to_ms"] is None else f"up to {it['up_to_ms']:g} ms"
        rows.append(f"{label:>14} {it['moves']:>10,} {'#' * math.ceil(BAR * it['moves'] / most)}")
    return rows
