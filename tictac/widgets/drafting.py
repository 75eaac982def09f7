"""Decides which move's form is open, and keeps a move's draft until the move is accepted."""

from collections.abc import Sequence

from tictac.client import State
from tictac.rules.blanks import Pick
from tictac.rules.view import Action
from tictac.widgets.draft import Draft
from tictac.widgets.pointing import TableChoice, table_choices


class Drafting:
    """Holds the draft whose form is open.

    That is the draft of the main move, or of the only one, unless the player asks for another.
    """

    def __init__(self) -> None:
        self.draft: Draft | None = None
        self.is_asked_for = False
        """Whether the player opened the draft."""
        self._usual: Action | None = None
        self._sent: tuple[str, Draft] | None = None

    @property
    def is_begun(self) -> bool:
        return self.draft is not None and (self.is_asked_for or self.draft.is_touched)

    @property
    def wanted(self) -> set[str]:
        """The choices of the current blank."""
        blank = self.draft and self.draft.blank(self.draft.current)
        return set(blank.choices) if isinstance(blank, Pick) else set()

    def follow(self, actions: Sequence[Action]) -> None:
        """Take the moves that are legal now. A draft lasts while its move is among them."""
        usual = (it for it in actions if it.blanks and (it.main or len(actions) == 1))
        self._usual = next(usual, None)
        if self.draft is not None and (same := _same(self.draft, actions)):
            self.draft.renew(same)
        else:
            self.close()

    def open(self, action: Action) -> None:
        self.draft, self.is_asked_for = Draft(action), action != self._usual

    def close(self) -> None:
        self.draft, self.is_asked_for = Draft(self._usual) if self._usual else None, False

    def send(self) -> str:
        """Close the draft and return its move, or return "" if it is not ready."""
        if self.draft is None or not self.draft.is_ready:
            return ""
        self._sent = self.draft.move, self.draft
        self.close()
        return self._sent[0]

    def restore(self, move: str, reason: str, actions: Sequence[Action]) -> bool:
        """Reopen the draft of a move that was refused, if that move is still on offer."""
        if self._sent is None or self._sent[0] != move:
            return False
        (_, draft), self._sent = self._sent, None
        if (same := _same(draft, actions)) is None:
            return False
        draft.renew(same)
        draft.go_to(draft.names[0])
        self.draft, self.is_asked_for, draft.problem = draft, same != self._usual, reason
        return True

    def others(self, actions: Sequence[Action]) -> list[Action]:
        """The moves that can be made while the draft is open."""
        if self.draft is None:
            return list(actions)
        return [] if self.is_asked_for else [it for it in actions if it != self.draft.action]

    def choices(self, state: State) -> list[TableChoice]:
        """What the table offers for the current blank, and what the other blanks have taken."""
        if (draft := self.draft) is None:
            return []
        found, wanted = [], self.wanted
        for name in draft.names:
            blank, picked, current = draft.blank(name), draft.picked[name], name == draft.current
            if isinstance(blank, Pick) and (current or picked):
                choices = table_choices(state, blank, picked)
                found += [it for it in choices if current or (it.taken and it.move not in wanted)]
        return found


def _same(draft: Draft, actions: Sequence[Action]) -> Action | None:
    """The action that a draft is for. Two with the same text can differ in where they start."""
    old = draft.action
    alike = [it for it in actions if (it.move, it.blanks.keys()) == (old.move, old.blanks.keys())]
    return old if old in alike else next(iter(alike), None)
