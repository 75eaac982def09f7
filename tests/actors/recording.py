import asyncio

from tests.support.players import PATIENCE
from tictac.actors.actor import LoopActor


class Recorder(LoopActor):
    """Notes all that happens to it. It raises a message that is an error, and calls a function."""

    def __init__(self, runtime, seen=None):
        super().__init__(runtime)
        self.seen = [] if seen is None else seen
        self.colour = "red"

    def on_start(self):
        self.seen.append("start")

    def on_receive(self, message):
        if isinstance(message, Exception):
            raise message
        if callable(message):
            return message(self)
        self.seen.append(message)
        return len(self.seen)

    def on_stop(self):
        self.seen.append("stop")

    def on_failure(self, kind, error, traceback):
        self.seen.append(("failure", kind, str(error), traceback is not None))

    def add(self, one, other=0):
        return one + other


async def until(condition):
    """`eventually`, for tests that run on the loop."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.002)
    return value
