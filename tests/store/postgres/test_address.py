import pytest

from tictac.store.base import StoreError
from tictac.store.postgres.address import Address


@pytest.mark.parametrize(
    ("url", "each", "shown"),
    [
        ("postgres://u:pw@a/db", ["u:pw@a/db"], "a/db"),
        (
            "postgresql://u:p%40w@a:1,[::1]:2,c/db?sslmode=require",
            [f"u:p%40w@{host}/db?sslmode=require" for host in ["a:1", "[::1]:2", "c"]],
            "a:1,[::1]:2,c/db",
        ),
        (
            "postgresql:///db?host=a,b&port=1,2&password=pw",
            ["a:1/db?password=pw", "b:2/db?password=pw"],
            "a:1,b:2/db",
        ),
        ("postgresql:///db?host=/run/pg", ["/db?host=%2Frun%2Fpg"], "/db"),
    ],
)
def test_each_host_gets_a_url_and_the_text_has_no_secret(url, each, shown):
    address = Address(url)
    assert address.urls == [f"postgresql://{rest}" for rest in each]
    assert str(address) == f"postgresql://{shown}"


@pytest.mark.parametrize(
    "rest",
    ["u:hunter/2@a/db", "u:hunter?2@a", "u:2#hunter@a", "u:2@hunter@a", "u:hunter/db", "a:70000"],
)
def test_a_malformed_url_is_refused_without_being_quoted(rest):
    with pytest.raises(StoreError, match="database URL") as refusal:
        Address(f"postgresql://{rest}")
    assert "hunter" not in str(refusal.value)


def test_passwords_are_censored_in_either_spelling():
    address = Address("postgresql://u:p%40w@a/db?password=other")
    assert address.censor("p@w, p%40w, other") == "***, ***, ***"
