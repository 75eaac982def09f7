"""The operator's URLs and the members' addresses. These tests connect nowhere."""

import pytest

from tictac.notifications.channels import read_channels
from tictac.system.errors import OperatorError

URLS = ["mailto://u:SECRET@example.org?to={email}", "json://example.org/{handle}", "json://a.org"]
MAIL, HOOK, SHARED = read_channels(URLS).values()


def test_channels_are_named_by_scheme_and_never_show_their_urls():
    assert [(it.name, it.needs) for it in (MAIL, HOOK, SHARED)] == [
        ("mailto", "email"),
        ("json", "handle"),
        ("json-2", ""),
    ]
    assert "SECRET" not in repr(MAIL)
    assert MAIL.accepts("Ana.b+go@a-b.example.org") and HOOK.accepts("ana_9-2")
    assert SHARED.accepts("") and not SHARED.accepts("ana")


@pytest.mark.parametrize("extra", [*",; /\\?&#%:=@<>\"'`*[]{}()!|$\r\n\t\0é\u212a", ".."])
def test_an_address_has_nothing_that_could_mean_more(extra):
    for address in f"a{extra}b@example.org", f"a@example.org{extra}", f"{extra}a@example.org":
        assert not MAIL.accepts(address)
    for handle in f"a{extra}b", f"a{extra}", f"{extra}a":
        assert not HOOK.accepts(handle)


def test_an_address_is_not_empty_endless_or_a_word_for_everybody():
    assert not any(map(HOOK.accepts, ["", "a" * 65, "Everyone", "here", "-100123", "a.org"]))
    assert not any(map(MAIL.accepts, ["", "ana", "a@localhost", "a" * 250 + "@example.org"]))


@pytest.mark.parametrize(
    "url",
    [
        "SECRET",
        "nonesuch://SECRET",
        "json://{handle}/SECRET",
        "json://{handle}:SECRET@example.org",
        "json://example.org/SECRET/{name}",
        "json://example.org/SECRET/{handle}/{handle}",
        "mailto://u:SECRET@example.org?smtp={handle}.example.org",
        "json://example.org/SECRET?{handle}=yes",
        "tgram://SECRET",
    ],
)
def test_a_bad_url_stops_the_node_with_a_sentence_that_does_not_quote_it(embed, caplog, url):
    caplog.set_level(1)
    with pytest.raises(OperatorError, match="--notify") as raised:
        embed(notify=[url])
    assert "SECRET" not in f"{raised.value} {caplog.text}"
