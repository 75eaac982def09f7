"""The process in which a bot runs. It writes an Answer once loaded, and one for each Question."""

import asyncio
import faulthandler
import inspect
import queue
import random
import sys
import threading
import traceback
from pathlib import Path
from typing import BinaryIO

import msgspec

from tictac.client.bot import looks_ahead, spell
from tictac.client.positions import Rulebook
from tictac.engines import start_engine
from tictac.entrant.script import load_move
from tictac.protocol.forms import EncodedPosition, State
from tictac.system import process
from tictac.system.errors import OperatorError

LONGEST = 1000
"""The most characters of a move or of a fault that are sent to the parent."""


class Program(msgspec.Struct):
    """A bot's file, or an engine's command. `seed` is for `random` while the file loads."""

    source: str
    is_engine: bool = False
    game_files: list[str] = []
    seed: str = ""


class Question(msgspec.Struct):
    """A request for a move. A `seed` that differs from the last is for the bot's `random`."""

    state: State
    seconds: float
    seed: str = ""
    position: EncodedPosition | None = None


class Answer(msgspec.Struct):
    """The bot's move, or else what went wrong. The first says if the bot needs positions."""

    move: str = ""
    fault: str = ""
    looks_ahead: bool = False


def main(program: Program) -> None:
    pipe, answers = process.take_pipes()
    process.own_children()
    # The decoder imports modules as it is made, which the bot's neighbours must not replace.
    decode = msgspec.json.Decoder(Question).decode
    questions: queue.Queue[bytes] = queue.Queue(1)
    threading.Thread(target=_read_questions, args=(pipe, questions), daemon=True).start()
    faulthandler.enable()  # This prints a traceback if a library's C code crashes the process.
    random.seed(seed := program.seed or None)
    try:
        source = program.source
        bot = start_engine(source) if program.is_engine else load_move(Path(source))
        rules = Rulebook.from_files(map(Path, program.game_files)) if looks_ahead(bot) else None
    except OperatorError as error:
        if error.__context__ and not program.is_engine:
            _print_traceback(error.__context__)
        return _send(answers, fault=f"failed to load: {error}")
    _send(answers, looks_ahead=rules is not None)
    while True:
        question = decode(questions.get())
        if question.seed not in ("", seed):
            random.seed(seed := question.seed)
        faulthandler.dump_traceback_later(question.seconds, file=2)
        try:
            position = [rules.position(question.position)] if rules and question.position else []
            move = bot(question.state, *position)
            _send(answers, spell(asyncio.run(move) if inspect.iscoroutine(move) else move))
        except OperatorError as error:
            _send(answers, fault=f"failed: {error}")
        except BaseException as error:
            _print_traceback(error)
            _send(answers, fault=f"crashed: {type(error).__name__}: {error}")
        faulthandler.cancel_dump_traceback_later()


def _print_traceback(error: BaseException) -> None:
    """Print the traceback without its first frame, which is this module's."""
    frames = error.__traceback__
    traceback.print_exception(type(error), error, frames and frames.tb_next, file=sys.__stderr__)


def _read_questions(pipe: BinaryIO, questions: "queue.Queue[bytes]") -> None:
    """Runs in a thread, so that the end of the pipe is noticed even while the bot is stuck."""
    while frame := process.read_frame(pipe):
        questions.put(frame)
    process.exit_with_children()  # The parent died without stopping this process.


def _send(answers: BinaryIO, move: str = "", fault: str = "", looks_ahead: bool = False) -> None:
    move, fault = (text[:LONGEST].encode(errors="replace").decode() for text in (move, fault))
    process.write_frame(answers, msgspec.json.encode(Answer(move, fault, looks_ahead)))


if __name__ == "__main__":
    main(msgspec.json.decode(sys.argv[1], type=Program))
