"""Lanterns, a game of word clues for two teams. Try it with: tictac dev lanterns.py"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tictac import (
    Action,
    Card,
    Chance,
    Game,
    Joiner,
    Number,
    Option,
    Outcome,
    Refusal,
    Score,
    Seat,
    Setup,
    Team,
    Text,
    View,
    Zone,
    name_of,
)

# People give any clue that they like. The bots know only these.
THEMES = {
    "weather": "fog thunder drizzle frost breeze rainbow",
    "kitchen": "kettle ladle oven whisk apron sieve",
    "music": "drum flute choir banjo tempo organ",
    "sea": "anchor coral tide whale harbour mast",
    "space": "comet orbit rocket moon crater nebula",
    "farm": "barn tractor goat hay plough scarecrow",
    "castle": "moat knight throne turret dungeon banner",
    "sport": "racket goal sprint medal referee helmet",
    "forest": "acorn moss owl fern badger pine",
    "school": "chalk ruler exam atlas satchel lesson",
    "travel": "ticket passport hotel compass ferry luggage",
    "clothes": "scarf button boot sleeve mitten collar",
    "tools": "hammer chisel wrench ladder drill saw",
    "circus": "clown trapeze juggler tent stilts acrobat",
}
WORDS = tuple(word for words in THEMES.values() for word in words.split())
TEAMS = ("Amber", "Teal")
FILLS = {"Amber": "#f6b73c", "Teal": "#4fc3b8", "dark": "#cfcac2", "wind": "#3b3550"}
KEY = ("Amber",) * 7 + ("Teal",) * 6 + ("dark",) * 6 + ("wind",)


@dataclass(frozen=True)
class State:
    words: tuple[str, ...]
    key: dict[str, str]  # What each word is: a team's lantern, dark, or the wind.
    extra_guess: bool
    roles: dict[Seat, str] = field(default_factory=dict)
    lit: tuple[str, ...] = ()
    team: str = "Amber"
    clue: str = ""
    count: int = 0
    guessed: int = 0
    winner: str = ""
    shown: bool = False
    log: tuple[str, ...] = ()

    @property
    def rivals(self) -> str:
        return TEAMS[1 - TEAMS.index(self.team)]

    def left(self, team: str) -> int:
        return sum(kind == team and word not in self.lit for word, kind in self.key.items())

    def knows_key(self, seat: Seat | None) -> bool:
        return self.shown or (seat is not None and self.roles.get(seat, "").endswith("keeper"))


class Lanterns(Game[State, str]):
    """Two teams race to light their lanterns. Only the keepers know which words those are. A keeper
    gives one word and a number (clue ocean 2), and the team's seekers pick words (light coral)
    until they miss or stop. Whoever picks the wind loses at once."""

    name = "lanterns"
    title = "Lanterns"
    min_seats, max_seats = 4, 8
    roles = {"Amber keeper": 1, "Teal keeper": 1, "Amber seeker": 3, "Teal seeker": 3}
    options = {"extra": Option("One more guess than the clue's number", default=True)}

    def setup(self, setup: Setup) -> State:
        words = setup.chance.shuffled(WORDS)[: len(KEY)]
        key = dict(zip(words, setup.chance.next().shuffled(KEY), strict=True))
        return State(words, key, setup.options["extra"])

    def join(self, state: State, seat: Seat, joiner: Joiner) -> State:
        return replace(state, roles=state.roles | {seat: joiner.role})

    def teams(self, state: State) -> list[Team]:
        return [Team(team, members(state, team), FILLS[team]) for team in TEAMS]

    def turn(self, state: State) -> list[Seat]:
        return members(state, f"{state.team} {'seeker' if state.clue else 'keeper'}")

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        if not state.clue:
            word = Text(longest=24, examples=list(THEMES), label="Clue")
            count = Number(1, state.left(state.team), label="Words")
            blanks: dict[str, Text | Number] = {"word": word, "count": count}
            yield Action("clue {word} {count}", "Give the clue", blanks=blanks, main=True)
            return
        for word_left in (it for it in state.words if it not in state.lit):
            yield Action(f"light {word_left}", word_left, piece=word_left)
        if state.guessed:
            yield Action("stop", "Stop here")

    def play(self, state: State, seat: Seat, move: str) -> State | Refusal:
        match move.split():
            case ["clue", word, count]:
                if word.lower() in state.words and word.lower() not in state.lit:
                    return Refusal(f"{word} is on the table. Choose another word.")
                line = f"{name_of(seat)} says {word}, {count}."
                return replace(noted(state, line), clue=word, count=int(count))
            case ["light", word]:
                return lighted(state, seat, word)
        return handed_over(noted(state, f"{name_of(seat)} stops."))

    def leave(self, state: State, seat: Seat) -> State | None:
        """A team plays on while it has a keeper and a seeker."""
        if len(members(state, state.roles[seat])) == 1:
            return None
        return replace(state, roles={it: role for it, role in state.roles.items() if it != seat})

    def time_out(self, state: State, seat: Seat) -> State:
        """The team loses its turn, unless it has another seeker."""
        on_turn = self.turn(state)
        return handed_over(state) if on_turn[-1:] == [seat] else state

    def outcome(self, state: State) -> Outcome | None:
        return Outcome(members(state, state.winner)) if state.winner else None

    def finish(self, state: State) -> State:
        return replace(state, shown=True)

    def view(self, state: State, seat: Seat | None) -> View:
        if not state.roles:
            return View(caption="Each team needs a keeper and a seeker.")
        known = {
            it: state.key[it] for it in state.words if it in state.lit or state.knows_key(seat)
        }
        cards = [card(word, known.get(word, ""), word in state.lit) for word in state.words]
        return View(
            {"team": state.team, "clue": state.clue or None, "lit": state.lit, "key": known},
            zones=[Zone("Words", cards, layout="grid", cols=5)],
            scores=[Score(f"{it} to light", state.left(it), color=FILLS[it]) for it in TEAMS],
            log=state.log,
            caption=caption(state),
        )

    def resample_hidden(self, state: State, seat: Seat | None, chance: Chance) -> State:
        if state.knows_key(seat):
            return state
        unlit = [word for word in state.words if word not in state.lit]
        kinds = chance.shuffled(sorted(state.key[word] for word in unlit))
        return replace(state, key=state.key | dict(zip(unlit, kinds, strict=True)))

    def suggest(self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance) -> Action:
        """A keeper names the safest theme, and a seeker picks that theme's words."""
        team, clue, key, lit = (view.status[it] for it in ("team", "clue", "key", "lit"))
        if clue:
            fitting = [it for it in actions if it.piece in THEMES.get(clue.lower(), "").split()]
            return chance.choice(fitting or [it for it in actions if it.move == "stop"] or actions)

        def kinds(theme: str) -> list[str]:
            return [key[word] for word in THEMES[theme].split() if word in key and word not in lit]

        def merit(theme: str) -> int:
            return sum(2 if kind == team else -9 if kind == "wind" else -1 for kind in kinds(theme))

        theme = max((it for it in chance.shuffled(THEMES) if team in kinds(it)), key=merit)
        return actions[0].fill(word=theme, count=kinds(theme).count(team))


def members(state: State, group: str) -> list[Seat]:
    """The seats of a team, or of one role."""
    return [seat for seat, role in state.roles.items() if role.startswith(group)]


def noted(state: State, line: str) -> State:
    return replace(state, log=(*state.log[-29:], line))


def handed_over(state: State) -> State:
    return replace(state, team=state.rivals, clue="", count=0, guessed=0)


def lighted(state: State, seat: Seat, word: str) -> State:
    kind = state.key[word]
    state = noted(
        state, f"{name_of(seat)} picks {word}: {'the wind!' if kind == 'wind' else kind + '.'}"
    )
    state = replace(state, lit=(*state.lit, word), guessed=state.guessed + 1)
    if kind == "wind":
        return replace(state, winner=state.rivals)
    if kind in TEAMS and not state.left(kind):
        return replace(state, winner=kind)
    goes_on = kind == state.team and state.guessed < state.count + state.extra_guess
    return state if goes_on else handed_over(state)


def card(word: str, kind: str, lit: bool) -> Card:
    ink = "#ffffff" if kind == "wind" else "#1c1917"
    return Card(
        word, ink, word, text=f"{kind} ✓" if lit else kind, fill=FILLS.get(kind, ""), faded=lit
    )


def caption(state: State) -> str:
    if state.shown:
        return f"{state.winner} wins." if state.winner else ""
    if not state.clue:
        return f"{state.team}'s keeper is thinking of a clue."
    return f"{state.team}'s clue is {state.clue}, {state.count}."
