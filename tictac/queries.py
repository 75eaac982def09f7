"""The commands that only look: LSG, WHO, STA, GMS and HLP. Each gives a reply's payload."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from msgspec.structs import asdict

from tictac.cluster.handshake import GameInfo
from tictac.matches import lobby
from tictac.messages import Listing, MatchPage, PlayerPage, Probe, Report
from tictac.openspiel import install_hint
from tictac.protocol import listings
from tictac.protocol.commands import ListMatches, ListPlayers
from tictac.protocol.manual import USAGE, WALKTHROUGH
from tictac.protocol.names import fold
from tictac.protocol.text import Mode, to_comments, to_json, to_word
from tictac.rules.refusal import Refusal
from tictac.services import Services

NODE_COLUMNS = ("name", "state", "load", "matches", "connections", "commands")


async def list_matches(node: Services, query: ListMatches, mode: Mode) -> str | Refusal:
    if query.game and query.game not in node.catalogue:
        return no_such_game(query.game)
    pages = await node.asking.everybody(query, MatchPage)
    merged = lobby.merge(pages.values())
    shown = merged[: query.limit]
    fields = {
        "total": sum(page.total for page in pages.values()),
        "next": lobby.cursor(shown[-1]) if len(merged) > query.limit else None,
        "missing": missing(node, pages),
    }
    words = [
        f"{m.match}:{m.game}:{m.phase}:{len(m.players)}/{m.seats}:{','.join(m.players)}"
        for m in shown
    ]
    rows = [] if mode == "text" else [_match_row(listing) for listing in shown]
    columns = ("instanceID", "gameID", "phase", "open", "players")
    return listings.render(mode, "matches", rows, words, fields, columns)


async def list_players(node: Services, query: ListPlayers, mode: Mode) -> str:
    pages = await node.asking.everybody(query, PlayerPage)
    merged = [
        {"name": name, "id": player, "node": where}
        for where, page in pages.items()
        for name, player in page.entries
    ]
    rows = sorted(merged, key=lambda row: fold(row["name"]))[: query.limit]
    fields = {
        "total": sum(page.total for page in pages.values()),
        "next": rows[-1]["name"] if len(merged) > query.limit else None,
        "missing": missing(node, pages),
    }
    words = [row["name"] for row in rows]
    return listings.render(mode, "players", rows, words, fields, ("name", "node"))


async def survey(node: Services) -> list[Report]:
    """A fresh report for every known node, by name. One that does not answer is down."""
    reports = await node.asking.everybody(Probe(), Report)
    reports.update((name, Report(name)) for name in missing(node, reports))
    return [reports[name] for name in sorted(reports)]


async def list_nodes(node: Services, mode: Mode) -> str:
    rows = [asdict(report) for report in await survey(node)]
    words = [":".join(str(row[column]) for column in NODE_COLUMNS) for row in rows]
    return listings.render(mode, "nodes", rows, words, {"node": node.name}, NODE_COLUMNS)


def list_games(node: Services, mode: Mode, topic: str = "") -> str | Refusal:
    """One game, one family's games, or by default those of no family and each family's size."""
    names = [name for name in node.catalogue if topic in (name, _family(name))]
    if topic and not names:
        return no_such_game(topic)
    families = {} if topic else dict(Counter(filter(None, map(_family, node.catalogue))))
    rows = [_game_row(node.catalogue[name]) for name in names]
    fields = {"families": families or None}
    text = listings.render(mode, "games", rows, names, fields, ("gameID", "title"))
    hints = [f"GMS 1 {family} lists {count} more." for family, count in families.items()]
    return text + to_comments(hints) if mode == "board" else text


def explain(node: Services, topic: str, mode: Mode) -> str | Refusal:
    if not topic:
        lines = list(WALKTHROUGH)
    elif topic.upper() in USAGE:
        usage, meaning = USAGE[topic.upper()]
        lines = [f"{usage}:", meaning]
    elif (game := node.catalogue.get(topic.lower())) is not None:
        options = [f"Option {key}: {meaning}" for key, meaning in game.options.items()]
        lines = [f"NEW 1 {game.name} starts {game.title}.", game.help, *options]
    elif members := [name for name in node.catalogue if _family(name) == topic.lower()]:
        lines = [
            f"GMS 1 {topic.lower()} lists this family's {len(members)} games.",
            f"HLP 1 {members[0]} explains one, and NEW 1 {members[0]} starts it.",
        ]
    else:
        return Refusal(f"Ask about a game, or one of {', '.join(USAGE)}.", "bad_argument")
    if mode == "json":
        return to_json({"text": " ".join(lines)})
    if mode == "board":
        return f"text={to_word(lines[0])}{to_comments(lines[1:])}"
    return f"text={to_word(' '.join(lines))}"


def no_such_game(game: str) -> Refusal:
    reason = f"There is no game called {game}. GMS 1 lists them.{install_hint(game)}"
    return Refusal(reason, "no_such_game")


def missing(node: Services, answered: Collection[str]) -> list[str]:
    """The known nodes that are not among those that answered."""
    return sorted({node.name, *node.mesh.members}.difference(answered))


def _family(game: str) -> str:
    """`openspiel` for `openspiel.chess`, and nothing for a name without a dot."""
    return game.partition(".")[0] if "." in game else ""


def _match_row(listing: Listing) -> dict[str, Any]:
    return {
        "instanceID": listing.match,
        "gameID": listing.game,
        "phase": listing.phase,
        "open": listing.open,
        "capacity": listing.seats,
        "players": listing.players,
    }


def _game_row(game: GameInfo) -> dict[str, Any]:
    return {
        "gameID": game.name,
        "title": game.title,
        "help": game.help,
        "minSeats": game.min_seats,
        "maxSeats": game.max_seats,
        "pacing": game.pacing,
        "clock": game.clock,
        "options": game.options,
    }
