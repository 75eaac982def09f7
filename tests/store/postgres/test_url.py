import pytest

from tictac.store.base import StoreError
from tictac.store.postgres.address import DatabaseAddress


def parse(rest, **environment):
    return DatabaseAddress(f"postgresql://{rest}", environment)


@pytest.mark.parametrize(
    ("rest", "shown"),
    [
        ("u:pw@a/db", "a/db"),
        ("u:p%40w@a:1,[::1]:2,c/db?sslmode=require", "a:1,[::1]:2,c/db"),
        ("/db?host=a,b&port=1,2&password=pw", "a:1,b:2/db"),
        ("/db?host=a:1,::1", "a:1,[::1]/db"),
        ("/db?host=/run/pg", "%2Frun%2Fpg/db"),
        ("a:1/db?host=b&dbname=other", "b:1/other"),
        ("u:hunter?2#[x]@a", "a/"),
        ("a/db?user=me@example&password=p@w", "a/db"),
        ("a?database=db", "a/db"),
    ],
)
def test_the_text_has_the_hosts_and_the_database_and_no_secret(rest, shown):
    assert str(parse(rest)) == f"postgresql://{shown}"


@pytest.mark.parametrize(
    "rest",
    [
        "u:hunter/2@a/db",
        "u:2/hunter@a/db",
        "u:2/x?hunter=1@a/db",
        "u:2@hunter@a",
        "u:2@hunter/x?y@a",
        "u:hunter/db",
        "u:hunter:2/db",
        "u:hunter%40a/db",
        "[u:hunter]/db",
        "a:70000",
        "a:5432?password=2@hunter",
        "a/db?password=2&hunter",
        "a/db&password=hunter",
        "a/db;Password=hunter",
        "a/db?user=u?password=hunter",
        "a/db?host=u:hunter",
        "u:hunter%ff@a",
        "u:hunter%00@a",
        "u:hunter\udcff@a",
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(rest):
    with pytest.raises(StoreError, match="database URL") as refusal:
        parse(rest)
    assert "hunter" not in str(refusal.value)


def test_passwords_from_every_source_are_censored():
    assert parse("u:p%40w@a/db?sslpassword=key").censor("p@w, key") == "***, ***"
    assert parse("a/db", PGPASSWORD="on").censor("connection on") == "connection ***"


@pytest.mark.parametrize(
    "parameter",
    [
        "channel_binding=require",
        "channel_binding=yes",
        "gssencmode=require",
        "gssdelegation=1",
        "require_auth=scram-sha-256",
        "requirepeer=postgres",
        "sslcertmode=require",
        "sslcrldir=/lists",
        "sslsni=0",
        "sslrootcert=system&sslmode=require",
        "ssl=false",
        "hostaddr=127.0.0.1",
        "target_session_attrs=standby",
        "replication=database",
        "min_protocol_version=3.2",
        "oauth_client_secret=hunter",
        "connect_timeout=soon",
        "keepalives_idle=1.5",
    ],
)
def test_what_a_node_cannot_honour_is_refused_by_name(parameter):
    with pytest.raises(StoreError, match=parameter.partition("=")[0]) as refusal:
        parse(f"a/db?{parameter}")
    assert "hunter" not in str(refusal.value)


def test_a_variable_or_a_service_cannot_ask_for_it_either(tmp_path):
    with pytest.raises(StoreError, match=r"PGCHANNELBINDING.*sslmode=verify-full"):
        parse("a/db", PGCHANNELBINDING="require")
    assert parse("a/db?channel_binding=prefer", PGCHANNELBINDING="require").hosts
    (file := tmp_path / "services").write_text("[games]\nchannel_binding=require\n")
    with pytest.raises(StoreError, match="channel_binding in the service file"):
        parse("a/db", PGSERVICE="games", PGSERVICEFILE=str(file))


@pytest.mark.parametrize("text", ["", "password=hunter", "[games]\nhunter", "[games]\nhunter=2"])
def test_a_missing_or_malformed_service_is_refused_without_being_quoted(tmp_path, text):
    (file := tmp_path / "services").write_text(text)
    with pytest.raises(StoreError, match="services") as refusal:
        parse("?service=games", PGSERVICEFILE=str(file))
    assert "hunter" not in str(refusal.value)
