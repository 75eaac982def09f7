import pytest

from tictac.client import parse_address
from tictac.client.addresses import AddressBook


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("example.org", ("example.org", 8000)),
        (" 10.0.0.5:81 ", ("10.0.0.5", 81)),
        (":81", ("127.0.0.1", 81)),
        ("[::1]:81", ("::1", 81)),
    ],
)
def test_addresses(text, place):
    assert parse_address(text) == place


@pytest.mark.parametrize("text", ["", "a:0", "a:70000", "a:b", "http://a", "a b", "::1"])
def test_what_is_no_address(text):
    with pytest.raises(ValueError, match="is not an address"):
        parse_address(text)


def test_a_far_nodes_loopback_is_not_learnt_and_the_failed_address_comes_last():
    book, far = AddressBook(["far.example"]), ("far.example", 8000)
    book.learn(["127.0.0.1:1", "localhost:2", "0.0.0.0:3", "", "other.example:4"], far)
    assert book.in_order(failed=far) == [("other.example", 4), far]
    assert book.certified_name(("other.example", 4)) == "far.example"
