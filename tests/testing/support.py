"""Making faulty variants of games, and running the scripts that a check prints."""

from textwrap import dedent

from tictac.testing import FakeTable
from tictac.testing.checking import examine
from tictac.testing.findings import CheckOptions


def variant(game, **changes):
    """A game whose rules are wrapped: each function gets the rule's own result, then its arguments.

    It can't be pickled, so a check of it starts no process.
    """

    def wrapped(name, change):
        def rule(self, *arguments):
            return change(getattr(type(game), name)(self, *arguments), *arguments)

        return rule if callable(change) else change

    return type(
        "Variant", (type(game),), {name: wrapped(name, it) for name, it in changes.items()}
    )()


def report(game, matches=2, **options):
    return examine(game, CheckOptions(matches=matches, slow=10, **options))


def reproduce(game, finding):
    call = dedent(str(finding).rpartition("):\n")[2])
    return eval(call, {type(game).__name__: type(game), "FakeTable": FakeTable})
