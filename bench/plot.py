"""Draws docs/images/performance.png from the results that the other benchmarks have kept."""

import json
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.common import RESULTS

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "performance.png"
GREEN, GREY = "#1b6e5a", "#b9b4a8"


def read(name: str) -> Any:
    return json.loads((RESULTS / f"{name}.json").read_text())


def cpu(axes: Axes) -> None:
    names = {"memory-1": "memory\n1 node", "memory-3": "memory\n3 nodes"}
    names |= {"sqlite-1": "SQLite\n1 node", "sqlite-3": "SQLite\n3 nodes"}
    runs = [read(f"yardstick-{name}") for name in names]
    for system, shift, color in (("erlang", -0.2, GREY), ("tictac", 0.2, GREEN)):
        heights = [run[system]["cpu_us_per_move"] for run in runs]
        label = "tictac" if system == "tictac" else "Erlang, with no store"
        bars = axes.bar([n + shift for n in range(len(runs))], heights, 0.4, color=color)
        bars.set_label(label)
    axes.bar_label(bars, [f"{run['cpu_ratio']}\N{MULTIPLICATION SIGN}" for run in runs])
    axes.set_xticks(range(len(runs)), list(names.values()))
    axes.set(title="Server CPU a move", ylabel="µs")
    axes.margins(y=0.15)
    axes.legend(frameon=False, loc="upper left")


def crowd(axes: Axes) -> None:
    run = read("crowd-sqlite")
    bins = [it for it in run["histogram"][:-1] if it["up_to_ms"] < 3 * run["latency_ms"]["max"]]
    shares = [100 * it["moves"] / run["moves"] for it in bins]
    bars = axes.bar([f"{it['up_to_ms']:g}" for it in bins], shares, color=GREEN)
    axes.bar_label(bars, fmt="%.1f")
    axes.set(title=f"Latency with {run['players']:,} players, on SQLite")
    axes.set(xlabel="up to so many ms", ylabel="% of moves")
    axes.margins(y=0.15)


def churn(axes: Axes) -> None:
    minutes, *sizes = zip(*read("churn")["samples"], strict=True)
    for size in sizes:
        axes.plot(minutes, size, color=GREEN)
    axes.set(title="Memory of three nodes under churn", xlabel="minutes", ylabel="MiB")
    axes.set_ylim(0, 1.3 * max(map(max, sizes)))


def mesh(axes: Axes) -> None:
    runs = read("mesh")
    sizes = [run["nodes"] for run in runs]
    axes.plot(sizes, [run["cpu_percent"] for run in runs], "o-", color=GREEN)
    axes.set(title="An idle node's CPU", xlabel="nodes in the mesh", ylabel="% of a core")
    axes.set(xticks=sizes, ylim=(0, None))


def main() -> None:
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    for draw, axes in zip((cpu, crowd, churn, mesh), figure.subplots(2, 2).flat, strict=True):
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
    figure.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
