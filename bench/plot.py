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
    builds = ("compiled", "Compiled", -0.2, GREEN), ("pure", "Pure Python", 0.2, GREY)
    for build, label, shift, color in builds:
        ratios = [read(f"yardstick-{build}-{name}")["cpu_ratio"] for name in names]
        places = [n + shift for n in range(len(names))]
        axes.bar_label(axes.bar(places, ratios, 0.4, color=color, label=label), fmt="%.2f")
    axes.axhline(1, color="black", linewidth=1, linestyle="--", label="Erlang, with no store")
    axes.set_xticks(range(len(names)), list(names.values()))
    axes.set(title="Server CPU a move", ylabel="times Erlang's")
    axes.margins(y=0.45)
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


def main() -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    for draw, axes in zip((cpu, crowd), figure.subplots(1, 2).flat, strict=True):
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
    figure.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
