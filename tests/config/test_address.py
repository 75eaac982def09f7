import pytest

from tictac.config.address import NodeAddress
from tictac.system.errors import OperatorError


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("a@localhost", NodeAddress("a", "localhost")),
        ("n-1.x_y@10.0.0.5:65535", NodeAddress("n-1.x_y", "10.0.0.5", 65535)),
        ("a@tictac_node-1.example.org:1", NodeAddress("a", "tictac_node-1.example.org", 1)),
        ("a@[::1]", NodeAddress("a", "::1")),
        ("a@[fe80::1%eth0]:4370", NodeAddress("a", "fe80::1%eth0", 4370)),
    ],
)
def test_an_address_reads_and_writes_the_same(text, address):
    assert NodeAddress.parse(f" {text}\n") == address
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
        NodeAddress.parse(text)


def test_without_a_port_the_default_ones_are_tried():
    assert NodeAddress("a", "h").ports == list(range(4370, 4380))
    assert NodeAddress("a", "h", 9).ports == [9]
