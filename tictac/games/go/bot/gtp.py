"""Runs an engine that speaks the Go Text Protocol."""

import subprocess
from collections.abc import Sequence


def converse(program: Sequence[str], commands: Sequence[str], seconds: float) -> list[str]:
    """The engine's answers, up to the first command that fails or is not answered in time.

    Each call starts the engine afresh, which takes GNU Go a few milliseconds. So no engine waits
    between moves, and one whose caller is killed ends when it next answers.
    """
    script = "".join(f"{command}\n" for command in commands).encode()
    try:
        output = subprocess.run(program, input=script, capture_output=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    except OSError:
        return []
    *replies, _unfinished = output.decode(errors="replace").replace("\r", "").split("\n\n")
    answers = []
    for reply in replies[: len(commands)]:
        if not reply.startswith("="):
            break
        answers.append(reply[1:].strip())
    return answers
