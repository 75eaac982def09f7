"""Fills a stopped node's SQLite records with made-up members and matches, for bench.club.

The rows are those that play stores, in every table that an ending writes to. Two things differ: all
matches of a game have a copy of one real log, and ratings follow Elo's formula, which is quicker.
"""

import contextlib
import itertools
import random
import sqlite3
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from tictac.archive.lists import POSITIONS_A_MILLISECOND, ListKey, lists_of
from tictac.archive.requests import PastMatch, PastPlayer
from tictac.protocol.look_alikes import shape
from tictac.protocol.names import match_id
from tictac.ratings.milestones import milestones
from tictac.ratings.requests import FIRST_RATING, GameTally, PlayerResult

SHARES = {"tictactoe": 6, "chess": 3, "go": 1}
"""How often each game is played."""
PRIVATE, RATED, DRAWN = 0.1, 0.7, 0.1
SKEW = 3
"""Member 0 is the busiest. Of 100,000 members, the first ten have a twentieth of all the seats."""
SPAN = 2 * 365 * 24 * 3600 * 1000
"""The matches end at even intervals, over this many milliseconds."""
RESULTS = {1.0: "won", 0.5: "drawn", 0.0: "lost"}
TALLIES: dict[float, PlayerResult] = {1.0: "wins", 0.5: "draws", 0.0: "losses"}


def name_of(member: int) -> str:
    return f"member{member:06d}"


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()


@dataclass
class RecordsFiller:
    """The records must hold one member, and one real match of each game. Those serve as models."""

    db: sqlite3.Connection
    members: int
    matches: int

    def __post_init__(self) -> None:
        chance, self._now = random.Random(1), int(1000 * time.time())
        self._ids = [_digest(name_of(it), 12) for it in range(self.members)]
        self._games = chance.choices(list(SHARES), list(SHARES.values()), k=self.matches)
        self._seats = array("i")
        for _ in range(self.matches):
            first, second = (int(self.members * chance.random() ** SKEW) for _ in range(2))
            self._seats.extend([first, second if second != first else (first + 1) % self.members])
        odds = [1 - DRAWN, 2 * DRAWN, 1 - DRAWN]
        self._scores = chance.choices(list(RESULTS), odds, k=self.matches)
        self._is_private = [chance.random() < PRIVATE for _ in range(self.matches)]
        self._is_rated = [chance.random() < RATED for _ in range(self.matches)]
        self._models: dict[str, PastMatch] = {}
        self._logs: dict[str, list[Any]] = {}
        for position, summary in self._select("position, summary FROM tictac_archived"):
            model = msgspec.msgpack.decode(summary, type=PastMatch)
            own = f"FROM tictac_archived_pieces WHERE position = {position}"
            self._models[model.game] = model
            self._logs[model.game] = self._select(f"chapter, number, pieces, data {own}")

    def fill(self) -> None:
        [(password,)] = self._select("password FROM tictac_accounts")
        for table in "archive_entries", "archive_lists", "archived_pieces", "archived":
            self.db.execute(f"DELETE FROM tictac_{table}")
        self._add_members(password)
        self._add_matches()
        self._add_lists()
        self._add_profiles()

    def _add_members(self, password: str) -> None:
        made, names = self._now - SPAN, [name_of(it) for it in range(self.members)]
        self._insert(
            "accounts(id, name, folded, shape, password, bot, created)",
            (
                (account, name, name, shape(name), password, False, made)
                for account, name in zip(self._ids, names, strict=True)
            ),
        )
        self._insert(
            "devices(account, id, token, label, created, used)",
            ((it, _digest(it, 4), _digest(it, 32), "", made, self._now) for it in self._ids),
        )
        self._insert(
            "known_addresses(account, address, used)",
            ((it, _digest(it, 4), self._now) for it in self._ids),
        )

    def _match(self, number: int) -> PastMatch:
        model, first = self._models[self._games[number]], self._scores[number]
        players = [
            PastPlayer(self._ids[member], name_of(member), RESULTS[score], score, member=True)
            for member, score in zip(self._players(number), (first, 1 - first), strict=True)
        ]
        ended = self._ended(number)
        return replace(
            model,
            id=match_id("bnchmrks", number),
            players=players,
            created=ended - 600_000,
            ended=ended,
            reason="draw" if first == 0.5 else model.reason,
            code="bcdfgh" if self._is_private[number] else "",
        )

    def _players(self, number: int) -> Sequence[int]:
        return self._seats[2 * number : 2 * number + 2]

    def _ended(self, number: int) -> int:
        return self._now - SPAN + number * SPAN // self.matches

    def _position(self, number: int) -> int:
        return self._ended(number) * POSITIONS_A_MILLISECOND

    def _add_matches(self) -> None:
        for number in range(self.matches):
            match, position = self._match(number), self._position(number)
            row = position, match.id, msgspec.msgpack.encode(match)
            self._insert("archived(position, id, summary)", [row])
            self._insert("counted_matches(match)", [(match.id,)])
            self._insert(
                "archived_pieces(position, chapter, number, pieces, data)",
                [(position, *piece) for piece in self._logs[match.game]],
            )

    def _add_lists(self) -> None:
        """One member's lists at a time, because all of them would not fit in memory."""
        played: dict[str | None, Sequence[int]] = {None: range(self.matches)}
        own = [array("i") for _ in self._ids]
        for seat, member in enumerate(self._seats):
            own[member].append(seat // 2)
        played.update(zip(self._ids, own, strict=True))
        list_ids = itertools.count(1)
        for owner, numbers in played.items():
            found: dict[ListKey, list[int]] = defaultdict(list)
            for number in numbers:
                position = self._position(number)
                for key in lists_of(self._match(number)):
                    if (key.viewer or key.player) == owner:
                        found[key].append(position)
            for (key, positions), list_id in zip(found.items(), list_ids, strict=False):
                row = list_id, str(key), key.viewer, key.player, len(positions)
                self._insert("archive_lists(id, key, viewer, player, total)", [row])
                self._insert("archive_entries(list, position)", [(list_id, it) for it in positions])

    def _add_profiles(self) -> None:
        ratings: dict[tuple[str, str], tuple[int, int, int]] = {}
        self._insert(
            "rating_changes(account, game, games, match, at, before, after)", self._rate(ratings)
        )
        boards: Counter[str] = Counter()
        for (account, game), (rating, best, games) in ratings.items():
            boards[game] += 1
            row = game, boards[game], account, rating, 100, rating, best, games
            self._insert("ratings(game, entry, account, mu, sigma, rating, best, games)", [row])
        totals = [(game, count, count) for game, count in boards.items()]
        self._insert("leaderboards(game, players, entries)", totals)
        tallies: dict[tuple[str, str], dict[Any, int]] = {}
        self._insert(
            "achievements(account, game, title, caption, times, first)", self._tally(tallies)
        )
        rows = ((*key, *tally.values()) for key, tally in tallies.items())
        self._insert("tallies(account, game, wins, draws, losses)", rows)

    def _rate(self, ratings: dict[tuple[str, str], tuple[int, int, int]]) -> Iterator[Any]:
        """Give each change, and keep each rating with its best and its number of matches."""
        for number in itertools.compress(range(self.matches), self._is_rated):
            keys = [(self._ids[it], self._games[number]) for it in self._players(number)]
            old = [ratings.get(key, (FIRST_RATING, 0, 0)) for key in keys]
            gain = round(
                32 * (self._scores[number] - 1 / (1 + 10 ** ((old[1][0] - old[0][0]) / 400)))
            )
            match, at = match_id("bnchmrks", number), self._ended(number)
            for key, (rating, best, games), change in zip(keys, old, (gain, -gain), strict=True):
                ratings[key] = rating + change, max(best, rating + change), games + 1
                yield *key, games + 1, match, at, rating, rating + change

    def _tally(self, tallies: dict[tuple[str, str], dict[Any, int]]) -> Iterator[Any]:
        """Give each achievement, and count the results."""
        for number, first in enumerate(self._scores):
            for member, score in zip(self._players(number), (first, 1 - first), strict=True):
                key, result = (self._ids[member], self._games[number]), TALLIES[score]
                tally = tallies.setdefault(key, dict.fromkeys(TALLIES.values(), 0))
                tally[result] += 1
                for earned in milestones(GameTally(**tally), result).items():
                    yield *key, *earned, 1, self._ended(number)

    def _select(self, rest: str) -> list[Any]:
        return self.db.execute(f"SELECT {rest}").fetchall()

    def _insert(self, target: str, rows: Iterable[Sequence[object]]) -> None:
        values = "?" + ", ?" * target.count(",")
        self.db.executemany(f"INSERT INTO tictac_{target} VALUES ({values})", rows)


def fill_records(path: Path, members: int, matches: int) -> None:
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -400000;")
        with db:
            RecordsFiller(db, members, matches).fill()
