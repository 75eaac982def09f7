"""Writes the replies to PRF and TOP, in each mode."""

from datetime import UTC, datetime
from typing import Any

from msgspec import to_builtins

from tictac.protocol.club.ratings import ShowLeaderboard
from tictac.protocol.listings import render
from tictac.protocol.text import Mode, to_comments, to_fields, to_json
from tictac.ratings.requests import LeaderboardPage, MemberProfile, is_provisional

_PROVISIONAL = "A rating with a ? is provisional: it rests on few matches."


def profile(mode: Mode, found: MemberProfile) -> str:
    if mode == "json":
        return to_json(_profile_form(found))
    ratings, results = found.ratings.items(), found.results.items()
    fields = {
        "name": found.name,
        "id": found.id,
        "bot": found.bot,
        "created": found.created // 1000,
        "ratings": {game: it.rating for game, it in ratings},
        "games": {game: it.games for game, it in ratings},
        "provisional": [game for game, it in ratings if it.provisional],
        "results": {game: f"{it.wins}/{it.draws}/{it.losses}" for game, it in results},
        "achievements": len(found.achievements),
    }
    return to_fields(fields)[1:] + (_profile_drawing(found) if mode == "board" else "")


def _profile_form(found: MemberProfile) -> dict[str, Any]:
    """The profile with its times in seconds, as the protocol has them."""
    form: dict[str, Any] = to_builtins(found)
    form["created"] //= 1000
    for rating in form["ratings"].values():
        rating["history"] = [(at // 1000, value) for at, value in rating["history"]]
    for earned in form["achievements"]:
        earned["first"] //= 1000
    return form


def _profile_drawing(found: MemberProfile) -> str:
    since = f"{datetime.fromtimestamp(found.created / 1000, UTC):%Y-%m-%d}"
    heading = f"{found.name}, a {'bot' if found.bot else 'member'} since {since}"
    shown = {game: _marked(it.rating, it.games) for game, it in found.ratings.items()}
    rows = [
        {"game": game, "rating": shown.get(game), **to_builtins(tally)}
        for game, tally in found.results.items()
    ]
    table = render("board", "", rows, [], {}, ("game", "rating", "wins", "draws", "losses"))
    notes = [_PROVISIONAL] if any(it.provisional for it in found.ratings.values()) else []
    for it in found.achievements:
        times = f", {it.times} times" if it.times > 1 else ""
        notes.append(f"{it.title} ({it.game}{times}): {it.caption}")
    return to_comments([heading]) + table + to_comments(notes)


def leaderboard(mode: Mode, asked: ShowLeaderboard, page: LeaderboardPage) -> str:
    rows, words, cursor = [], [], None
    for rank, it in enumerate(page.leaders, asked.listed + 1):
        marks = {"provisional": is_provisional(it.games), "bot": it.bot}
        rating = _marked(it.rating, it.games) if mode == "board" else it.rating
        rows.append({"rank": rank, "name": it.name, "rating": rating, "games": it.games, **marks})
        words.append(":".join([f"{it.name}:{it.rating}:{it.games}", *filter(marks.get, marks)]))
        cursor = f"{it.rating}.{it.entry}.{rank}" if page.has_more else None
    fields = {"game": asked.game, "total": page.total, "next": cursor}
    text = render(mode, "players", rows, words, fields, ("rank", "name", "rating", "games", "bot"))
    is_marked = mode == "board" and any(row["provisional"] for row in rows)
    return text + to_comments([_PROVISIONAL]) if is_marked else text


def _marked(rating: int, games: int) -> str:
    return f"{rating}?" if is_provisional(games) else str(rating)
