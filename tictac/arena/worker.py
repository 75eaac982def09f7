"""The process in which a bot file runs.

It writes one Answer when the file is loaded, and one for each Question. Whatever the bot prints
goes to standard error, and so do its tracebacks.
"""

import asyncio
import faulthandler
import inspect
import os
import queue
import random
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from tictac.client.bot import Bot, spell
from tictac.client.forms import State
from tictac.errors import OperatorError
from tictac.plugins import import_file

LONGEST = 1000


class Question(msgspec.Struct):
    """`seed` comes with a match's first question."""

    state: State
    seconds: float
    seed: str = ""


class Answer(msgspec.Struct):
    move: str = ""
    fault: str = ""


def main(file: Path, seed: str) -> None:
    questions, answers = _take_pipes()
    # Python has its own handler for the rest. This shows where a library's C code crashed.
    faulthandler.enable()
    random.seed(seed)
    try:
        bot = _load(file)
    except OperatorError as error:
        if error.__context__:
            _print_traceback(error.__context__)
        return _send(answers, Answer(fault=f"failed to load: {error}"[:LONGEST]))
    _send(answers, Answer())
    while True:
        _send(answers, _answer(bot, msgspec.json.decode(questions.get(), type=Question)))


def _load(file: Path) -> Any:
    bot = getattr(import_file(file), "move", None)
    if not callable(bot):
        raise OperatorError(f"{file} needs a function move(state).")
    return bot


def _answer(bot: Bot, question: Question) -> Answer:
    if question.seed:
        random.seed(question.seed)
    faulthandler.dump_traceback_later(question.seconds, file=2)
    try:
        move = bot(question.state)
        return Answer(spell(asyncio.run(move) if inspect.iscoroutine(move) else move)[:LONGEST])
    except BaseException as error:
        _print_traceback(error)
        return Answer(fault=f"crashed: {type(error).__name__}: {error}"[:LONGEST])
    finally:
        faulthandler.cancel_dump_traceback_later()


def _print_traceback(error: BaseException) -> None:
    """Without the first frame, which is ours."""
    frames = error.__traceback__
    traceback.print_exception(type(error), error, frames and frames.tb_next, file=sys.__stderr__)


def _take_pipes() -> tuple["queue.Queue[bytes]", BinaryIO]:
    """Move our pipes out of the reach of `input` and `print`."""
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    questions: queue.Queue[bytes] = queue.Queue(1)

    def read() -> None:
        for line in source:
            questions.put(line)
        # The parent is gone, and could not stop us.
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=read, daemon=True).start()
    return questions, answers


def _send(answers: BinaryIO, answer: Answer) -> None:
    sound = [text.encode(errors="replace").decode() for text in (answer.move, answer.fault)]
    answers.write(msgspec.json.encode(Answer(*sound)) + b"\n")
    answers.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
