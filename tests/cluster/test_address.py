import pytest

from tictac.cluster.address import Address
from tictac.errors import OperatorError


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("a@localhost", Address("a", "localhost")),
        ("n-1.x_y@10.0.0.5:65535", Address("n-1.x_y", "10.0.0.5", 65535)),
        ("a@tictac_node-1.example.org:1", Address("a", "tictac_node-1.example.org", 1)),
        ("a@[::1]", Address("a", "::1")),
        ("a@[fe80::1%eth0]:4370", Address("a", "fe80::1%eth0", 4370)),
    ],
)
def test_an_address_reads_and_writes_the_same(text, address):
    assert Address.parse(f" {text}\n") == address
    assert str(address) == text


@pytest.mark.parametrize(
    "text",
    [
        *("", "a", "a@", "@h", "a@b@c", "a b@h", "a,b@h", "a:b@h", "-a@h", "é@h", "a@h\nb@h"),
        *("a@h:", "a@h:0", "a@h:65536", "a@h:-1", "a@h:x", "a@::1", "a@[::1", "a" * 65 + "@h"),
    ],
)
def test_anything_else_gets_an_example(text):
    with pytest.raises(OperatorError, match="looks like a@localhost"):
        Address.parse(text)


def test_without_a_port_the_default_ones_are_tried():
    assert Address("a", "h").ports == list(range(4370, 4380))
    assert Address("a", "h", 9).ports == [9]
