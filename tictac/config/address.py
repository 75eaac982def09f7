"""Where nodes are: NAME@HOST[:PORT]."""

import re
from dataclasses import dataclass

from tictac.system.errors import OperatorError
from tictac.system.network import host_and_port

LINK_PORTS = range(4370, 4380)

_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
_PLACE = r"(?:\[(?P<v6>[0-9A-Za-z:.%]+)\]|(?P<host>[\w.-]{1,253}))(?::(?P<port>[0-9]{1,5}))?"
_address = re.compile(f"(?P<name>{_NAME})@{_PLACE}", re.ASCII).fullmatch


@dataclass(frozen=True)
class NodeAddress:
    """A node's name, host and link port. With no port, the node is on one of LINK_PORTS."""

    name: str
    host: str
    port: int | None = None

    @classmethod
    def parse(cls, text: str) -> "NodeAddress":
        found = _address(text.strip())
        if not found or not 0 < int(found["port"] or 1) < 65536:
            raise OperatorError(
                f"{text!r} is not a node's address, which looks like a@localhost,"
                " a@10.0.0.5:4370 or a@[::1]."
            )
        port = int(found["port"]) if found["port"] else None
        return cls(found["name"], found["v6"] or found["host"], port)

    @property
    def ports(self) -> list[int]:
        """The ports on which to look for the node."""
        return [self.port] if self.port else list(LINK_PORTS)

    def __str__(self) -> str:
        return f"{self.name}@{host_and_port(self.host, self.port)}"
