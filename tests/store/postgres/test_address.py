"""A URL leads a node to the same session as it leads psql."""

import os
import shutil
import socket

import pytest
import trustme

from tests.support.postgres import PASSWORD, USER
from tictac.store.base import StoreError
from tictac.store.postgres.address import DatabaseAddress
from tictac.store.postgres.connection import PostgresConnection

ODD = "Xk[abc]9z?#+:=;"
SESSION = """
SELECT concat_ws(' ', current_user, current_database(), inet_client_addr(), ssl, version,
    current_setting('search_path'), nullif(current_setting('application_name'), 'psql'))
FROM pg_stat_ssl WHERE pid = pg_backend_pid()
"""


@pytest.fixture(scope="module")
def names(postgres):
    """Turns TLS on, and gives what the URLs below are filled in with."""
    authority, folder = trustme.CA(), postgres.folder
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "stranger.pem")
    key = folder / "data/server.key"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(key)
    key.chmod(0o600)
    if postgres.owner:
        shutil.chown(key, **postgres.owner)
    postgres.sql(f"""
        ALTER SYSTEM SET ssl = on; ALTER SYSTEM SET ssl_cert_file = 'server.key';
        CREATE ROLE "b@r" LOGIN PASSWORD '{ODD}'; CREATE DATABASE "a b";""")
    postgres.restart()
    (folder / "services").write_text(
        f"# Ours.\n[games]\nhost={folder}\nport={postgres.port}\nuser=b@r\npassword={ODD}\n"
    )
    (folder / "passwords").touch(0o600)
    (folder / "passwords").write_text(f"localhost:*:*:{USER}:{PASSWORD}\n")
    return {
        "login": f"{USER}:{PASSWORD}",
        "port": postgres.port,
        "folder": folder,
        "escaped": str(folder).replace("/", "%2F"),
        "odd": ODD,
        "url": f"{USER}:{PASSWORD}@localhost:{postgres.port}/postgres",
    }


@pytest.fixture(autouse=True)
def environment(names, monkeypatch):
    for variable in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PGSERVICEFILE", f"{names['folder']}/services")


async def session(url):
    connection = PostgresConnection(DatabaseAddress(url), "psql", 10)
    try:
        return await connection.value(SESSION)
    finally:
        connection.drop()


@pytest.mark.parametrize(
    "rest",
    [
        "b%40r:{odd}@127.0.0.1:{port}/a%20b",
        "127.0.0.1:{port}/postgres?user=b@r&password=Xk[abc]9z?#+:%3D;",
        "{login}@:{port}/postgres?host={folder}",
        "{login}@{escaped}:{port}/postgres",
        "{login}@/postgres?host={folder}/none,{folder}&port={port}",
        "{login}@/postgres?hostaddr=127.0.0.1&port={port}",
        "{login}@{escaped}%2Fnone,127.0.0.1:{port}/postgres?target_session_attrs=read-write",
        "nobody:wrong@127.0.0.1:1/none?user=b%40r&password=Xk[abc]9z?#+:%3D;&port={port}"
        "&dbname=a%20b",
        "tictac@localhost:{port}/postgres?passfile={folder}/passwords",
        "/postgres?service=games",
        "127.0.0.1?service=games&dbname=a%20b",
        "{url}?host={folder}&sslmode=require",
        "{url}?connect_timeout=10&keepalives=1&keepalives_idle=30&tcp_user_timeout=9000&",
        "{url}?connect_timeout=0&keepalives=0&client_encoding=auto&replication=false",
        "{url}?gssencmode=disable&channel_binding=prefer&sslcompression=0&sslsni=1",
        "{url}?application_name=a+b&options=-c%20search_path%3Dgames",
        "{url}?sslmode=disable",
        "{url}?sslmode=disable&ssl=true",
        "{url}?sslmode=disable&requiressl=1",
        "{url}?sslmode=require&ssl_max_protocol_version=TLSv1.2",
        "{url}?sslmode=verify-full&sslrootcert={folder}/ca.pem",
    ],
)
async def test_a_url_means_what_it_means_to_psql(postgres, names, rest):
    url = "postgresql://" + rest.format(**names)
    assert await session(url) == postgres.sql(SESSION, url)


async def test_variables_fill_in_what_the_url_leaves_out(postgres, names, monkeypatch):
    variables = {"HOST": "127.0.0.1", "PORT": postgres.port, "USER": "b@r", "PASSWORD": ODD}
    variables |= {"DATABASE": "a b", "OPTIONS": "-c search_path=games", "SSLMODE": "disable"}
    for name, value in variables.items():
        monkeypatch.setenv(f"PG{name}", str(value))
    for url in ("postgresql://", "postgresql:///postgres?sslmode=require"):
        assert await session(url) == postgres.sql(SESSION, url)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("sslmode=verify-ca&sslrootcert={folder}/stranger.pem", "certificate verify failed"),
        ("sslmode=require&sslrootcert={folder}/stranger.pem", "certificate verify failed"),
        ("sslmode=verify-full&sslrootcert={folder}/ca.pem&host=127.0.0.1", "mismatch"),
        ("sslmode=verify-full&sslrootcert={folder}/none", "no file at sslrootcert"),
        ("sslmode=required", "sslmode"),
        ("sslmod=require", "sslmod"),
    ],
)
async def test_what_psql_refuses_is_refused(postgres, names, query, reason):
    url = f"postgresql://{{url}}?{query}".format(**names)
    with pytest.raises(RuntimeError):
        postgres.sql(SESSION, url)
    with pytest.raises(StoreError, match=reason):
        await session(url)


async def test_the_systems_authorities_can_vouch_for_the_server(names, monkeypatch):
    url = "postgresql://{url}?sslrootcert=system".format(**names)
    monkeypatch.setenv("SSL_CERT_FILE", f"{names['folder']}/ca.pem")
    assert "TLS" in await session(url)
    with pytest.raises(StoreError, match="mismatch"):
        await session(f"{url}&host=127.0.0.1")
    monkeypatch.setenv("SSL_CERT_FILE", f"{names['folder']}/stranger.pem")
    with pytest.raises(StoreError, match="certificate verify failed"):
        await session(url)


@pytest.mark.parametrize("query", ["search_path=games", "options=-c+search_path=games"])
async def test_settings_can_be_given_as_the_first_release_took_them(names, query):
    assert (await session(f"postgresql://{names['url']}?{query}")).endswith(" games")


@pytest.mark.parametrize(
    "rest", ["br:Xk[abc]9z@localhost:{port}/t", f"{{url}}?password={PASSWORD}&abc=9z"]
)
async def test_a_refusal_by_the_server_shows_no_part_of_the_password(names, rest):
    with pytest.raises(StoreError, match="Can't connect") as failure:
        await session("postgresql://" + rest.format(**names))
    assert not any(part in str(failure.value) for part in ("Xk", "abc", "9z", PASSWORD))


async def test_connect_timeout_is_how_long_a_host_is_waited_for():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://127.0.0.1:{silent.getsockname()[1]}/db?connect_timeout=1"
        with pytest.raises(StoreError, match="no answer within 1 s"):
            await session(url)


def test_keepalives_are_set_on_the_socket():
    with socket.socket() as on, socket.socket() as off:
        DatabaseAddress("postgresql://a?keepalives_count=7").set_keepalives(on)
        DatabaseAddress("postgresql://a?keepalives=0").set_keepalives(off)
        assert on.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 7
        assert on.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert not off.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
