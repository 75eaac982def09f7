"""A real PgBouncer in transaction mode, in front of a test's PostgreSQL."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.nodes import free_port
from tests.support.players import eventually
from tests.support.postgres import PASSWORD, USER, require

# Round robin gives a client another session for each transaction, wherever there are several.
CONFIG = """
[databases]
* = host=127.0.0.1 port={server}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@contextmanager
def pgbouncer(server):
    """Yields the port on which it serves all of the server's databases."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    require(program, "PgBouncer is not installed (apt-get install pgbouncer)")
    port = free_port()
    (server.folder / "users").write_text(f'"{USER}" "{PASSWORD}"\n')
    (server.folder / "pgbouncer.ini").write_text(CONFIG.format(server=server.port, port=port))

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [program, "--quiet", "pgbouncer.ini"]
    with subprocess.Popen(command, cwd=server.folder, **server.owner) as process:
        try:
            eventually(listening)
            yield port
        finally:
            process.kill()


@pytest.fixture(scope="module")
def pooler(postgres):
    with pgbouncer(postgres) as port:
        yield port


@pytest.fixture
def pooled(postgres, database, pooler):
    return database.replace(f":{postgres.port}/", f":{pooler}/")
