"""A real PostgreSQL server on loopback and a free port, for tests and for scripts.

    with Postgres() as server:
        url = server.create_database()

In a test module, import the fixtures `postgres` (one server for the module) and `database` (the
URL of a fresh database on it).
"""

import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.store.logs import until

USER = "tictac"
PASSWORD = "s3cret-for-tests"
MISSING = "PostgreSQL is not installed (apt-get install postgresql)"


def find_programs():
    """The folder of the newest installed server's programs, or None. POSTGRES_BIN overrides it."""
    if chosen := os.environ.get("POSTGRES_BIN"):
        return Path(chosen)
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(found, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return None if newest is None else Path(newest).resolve().parent


def require(found, reason):
    """Skip the test where a program is missing, but fail it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_postgres():
    require(find_programs(), MISSING)


class Postgres:
    """A server with a folder of its own. Every method blocks until its work is done.

    It does not sync to the disk unless `fsync` is set: that matters only if the machine crashes.
    """

    def __init__(self, *, fsync=False):
        self._programs = find_programs()
        if self._programs is None:
            raise RuntimeError(MISSING)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._fsync = fsync
        self.folder = Path(tempfile.mkdtemp(prefix="tictac-postgres-"))
        """It also holds the server's Unix socket."""
        self._names = (f"db{number}" for number in itertools.count())
        self._process = None
        # The server refuses to run as root.
        self.owner = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}
        if self.owner:
            shutil.chown(self.folder, **self.owner)

    def __enter__(self):
        try:
            secret = self.folder / "password"
            secret.write_text(PASSWORD)
            secret.chmod(0o644)
            options = ["--no-sync", "--no-locale", "-E", "UTF8", "-A", "password", "-U", USER]
            self.run("initdb", *options, f"--pwfile={secret}", "data", **self.owner)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return self._process.pid

    def url(self, database="postgres"):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        """The URL of a new, empty database."""
        name = next(self._names)
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def sql(self, script, url=None):
        """What psql prints for the script, without headings."""
        options = ["-XqAt", "-v", "ON_ERROR_STOP=1", "-d", url or self.url()]
        return self.run("psql", *options, input=script).strip()

    def dump(self, url):
        """A script that makes the database again. Equal databases give equal scripts."""
        script = self.run("pg_dump", "--no-owner", "--inserts", "-d", url)
        return re.sub(r"(?m)^(--.*|\\(un)?restrict .*)?\n", "", script)

    def run(self, program, *arguments, **options):
        """The output of one of PostgreSQL's programs, which must succeed."""
        command = [self._programs / program, *arguments]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=60, **options
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")
        return done.stdout

    def start(self):
        """Start on the same port as before, unless it is running."""
        if self._process is not None:
            return
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": self.folder,
            "shared_buffers": "32MB",
            "fsync": "on" if self._fsync else "off",
        }
        command = [self._programs / "postgres", "-D", "data"]
        command += [f"--{name}={value}" for name, value in settings.items()]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                command, cwd=self.folder, stdout=log, stderr=log, **self.owner
            )
        self._wait_until_ready()

    def stop(self, *, crash=False):
        """Stop, cutting off all clients. After a `crash`, the next start must recover."""
        process, self._process = self._process, None
        if process is not None:
            process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            process.wait(60)

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    @contextmanager
    def frozen(self):
        """Pause the whole server: connections stay open, and nothing answers."""
        server = psutil.Process(self.pid)
        server.suspend()
        processes = [server, *server.children()]
        try:
            _signal_all(processes, signal.SIGSTOP)
            yield
        finally:
            _signal_all(processes, signal.SIGCONT)

    def _wait_until_ready(self):
        deadline = time.monotonic() + 60
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(RuntimeError):
                self.sql("SELECT 1")
                return
            time.sleep(0.02)
        raise RuntimeError(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")


def _signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@asynccontextmanager
async def standby_missing(admin):
    """Commits wait for a standby that never comes."""

    async def require(names):
        async def in_force():
            return await admin.fetchval("SHOW synchronous_standby_names") == names

        await admin.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        await admin.execute("SELECT pg_reload_conf()")
        await until(in_force)
        await admin.execute("CHECKPOINT")  # The checkpointer is what puts it into effect.

    await require("absent")
    try:
        yield
    finally:
        await require("")


@pytest.fixture(scope="module")
def postgres():
    require_postgres()
    with Postgres() as server:
        yield server


@pytest.fixture
def database(postgres):
    postgres.start()
    return postgres.create_database()
