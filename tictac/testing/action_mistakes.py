"""The mistakes in legal moves: blanks that can't be filled, and places that the view lacks."""

import re
from collections.abc import Iterator, Mapping

from tictac.engine.moves import QUIT_WORDS
from tictac.rules.blanks import Blank, Number, Pick, Text, parts
from tictac.rules.game import AnyGame, Game
from tictac.rules.maps import Map
from tictac.rules.reading import read
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, Grid, View
from tictac.testing.mistakes import Mistake, repeated

_names_in = re.compile(r"\{([^\W\d]\w*)\}").findall


def in_action(game: AnyGame, action: Action, view: View) -> Iterator[Mistake]:
    what = f"the move {action.move!r}"
    if action.blanks:
        yield from _in_form(game, action, what)
        earlier: list[str] = []
        for name, blank in parts(action.move, action.blanks):
            if blank is not None:
                yield from _in_blank(f"{name} in {what}", blank, earlier, view)
                if not _can_be_filled(blank):
                    yield Mistake("unfillable", f"{name} in {what} can't be filled: {_why(blank)}")
                earlier.append(name)
    elif "{" in action.move and (names := _names_in(action.move)):
        yield Mistake("no blank", f"{what} has {{{names[0]}}}, but no blanks.", is_fault=False)
    yield from _unknown_grid(what, action.board, view)
    if action.place and not any(_has_place(board, action.place) for board in view.boards):
        yield Mistake("place", f"{what} has the place {action.place!r}, which is on no map.")


def _in_form(game: AnyGame, action: Action, what: str) -> Iterator[Mistake]:
    first, *_ = words = action.move.split() or [""]
    if first[:1] in "{[":
        yield Mistake("first word", f"{what} has blanks, so it must start with a fixed word.")
    elif not first[0].isalpha() and type(game).evaluate is not Game.evaluate:
        reason = "or the game's own evaluate gets them unchecked"
        yield Mistake("first word", f"{what} has blanks, so it must start with a letter, {reason}.")
    if first.lower() in QUIT_WORDS or any(it.split()[:1] == [first] for it in game.quit_words):
        yield Mistake("quit word", f"{what} starts with {first}, which is a word for leaving.")
    for name in _names_in(action.move):
        if name not in action.blanks:
            yield Mistake("no blank", f"{what} has {{{name}}}, but no blank of that name.")
    for name in action.blanks:
        if words.count(f"{{{name}}}") != 1:
            sentence = f"{what} must have its blank {{{name}}} once, as a word of its own."
            yield Mistake("unused blank", sentence)


def _in_blank(what: str, blank: Blank, earlier: list[str], view: View) -> Iterator[Mistake]:
    if blank.on:
        if blank.on not in earlier:
            yield Mistake("on", f"{what} depends on {blank.on!r}, which is no earlier blank.")
        for case in blank.cases.values():
            yield from _in_blank(what, case, earlier, view)
    elif isinstance(blank, Pick):
        for choice in repeated(blank.choices):
            advice = "Give each an id of its own, or use Pick.amounts."
            yield Mistake("choice", f"{what} has the choice {choice!r} twice. {advice}")
        if not all(choice and choice == " ".join(choice.split()) for choice in blank.choices):
            yield Mistake("choice", f"{what} has a choice that is empty or has stray spaces.")
        yield from _unknown_grid(what, blank.board, view)
    elif isinstance(blank, Text):
        alone: Mapping[str, Blank] = {"it": blank}
        for example in blank.examples:
            if isinstance(read("x {it}", alone, f"x {example}"), Refusal):
                yield Mistake("example", f"{what} does not take its own example {example!r}.")


def _can_be_filled(blank: Blank) -> bool:
    if blank.on:
        return any(map(_can_be_filled, blank.cases.values()))
    if isinstance(blank, Pick):
        return bool(blank.sizes) and blank.count >= 0
    return blank.low <= blank.high if isinstance(blank, Number) else blank.longest > 0


def _why(blank: Blank) -> str:
    advice = "Offer a move only when it can be played."
    if blank.on:
        return f"no value of {blank.on} leaves anything for it. {advice}"
    if isinstance(blank, Pick):
        most = "" if blank.most is None else f" to {blank.most}"
        available = sum(blank.limits.values()) or len(blank.choices)
        return f"it takes {blank.count}{most} of {available} choices. {advice}"
    if isinstance(blank, Number):
        return f"it goes from {blank.low} to {blank.high}. {advice}"
    return "its longest is under 1."


def _has_place(board: Grid | Map, id: str) -> bool:
    if isinstance(board, Grid):
        return False
    return any(it.id == id for it in board.places) or any(it.id == id for it in board.links)


def _unknown_grid(what: str, name: str, view: View) -> Iterator[Mistake]:
    if name and not any(isinstance(it, Grid) and it.name == name for it in view.boards):
        yield Mistake("grid", f"{what} is on the board {name!r}, but the view has no such Grid.")
