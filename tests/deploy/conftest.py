import contextlib
import os
import time
from pathlib import Path

import pytest

from tests.deploy.stack import HERE, Stack, find_compose, output_if_it_works


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def compose(pytestconfig):
    """The command for Compose. Stacks take minutes, so they run only when asked for by path."""
    asked = (Path(argument.partition("::")[0]).resolve() for argument in pytestconfig.args)
    if not any(path.is_relative_to(HERE) for path in asked):
        pytest.skip("containers take minutes: run make test-compose or make test-failover")
    if not output_if_it_works("docker", "version", "--format", "{{.Server.Version}}"):
        missing("no Docker engine answers")
    return find_compose() or missing(
        "Compose 2.24 or later is needed. Name one in COMPOSE, or run"
        " micromamba create -y -p .venv/compose -c conda-forge docker-compose"
    )


@pytest.fixture(scope="module")
def start(compose):
    """Starts a stack that lasts for the module: `start("sqlite", TICTAC_DEMO="0")`."""
    with contextlib.ExitStack() as exits:

        def start(kind, **variables):
            stack = Stack(compose, **variables)
            exits.callback(stack.remove)
            try:
                stack.start(kind)
            except AssertionError:
                print(stack.compose("logs", "--tail", "40"))
                raise
            return stack

        yield start


@pytest.fixture(autouse=True)
def logs(request):
    """Prints what the containers said during a test that failed."""
    if "stack" not in request.fixturenames:
        yield
        return
    stack, began = request.getfixturevalue("stack"), time.time()
    failures = request.session.testsfailed
    yield
    if request.session.testsfailed > failures:
        print(stack.compose("logs", "--timestamps", "--tail", "100", "--since", str(int(began))))
