"""What start-up says: where to connect, whether other machines can, and what to type."""

from collections.abc import Sequence

from tictac.cluster.address import LINK_PORTS, Address, host_and_port
from tictac.listening import interfaces, is_loopback, resolve
from tictac.settings import Settings

STRONG_COOKIE = 20


def for_node(asked: Settings, address: Address, port: int, store: str) -> str:
    bound, secure = asked.bind or address.host, asked.client_tls is not None
    host = _shown_host(address.host, bound)
    lines = [f"Node {address} is up. Store: {store}."]
    if asked.port is None and port != 8000:
        lines.append(f"Port 8000 is taken, so this node uses {port}.")
    lines.append(f"Play:  {_terminal(host, port, secure)}   then type CON yourname, and HLP.")
    lines.append(f"Or open {asked.public_url or _page(host, port, secure)} in a browser.")
    lines += [f"The {game} gateway is on port {number}." for game, number in asked.gateways]
    lines.append(_reach(bound))
    if asked.discover:
        lines.append("Nodes that have the same cookie and --discover will join by themselves.")
    elif not asked.peers:
        peer = Address(address.name, host, None if address.port in LINK_PORTS else address.port)
        where = host_and_port(host, None) if is_loopback(bound) else "HOST"
        lines.append(f"Add a node with: tictac node --name other@{where} --peers {peer}")
    return "\n".join(lines)


def for_cluster(nodes: Sequence[Address], ports: Sequence[int], bound: str, secure: bool) -> str:
    host, width = _shown_host(nodes[0].host, bound), max(len(str(node)) for node in nodes)
    lines = [f"A cluster of {len(nodes)} is up. Connect to any node:"]
    lines += [
        f"  {node!s:{width}}   {_page(host, port, secure)}   {_terminal(host, port, secure)}"
        for node, port in zip(nodes, ports, strict=True)
    ]
    lines.append("In a terminal, type CON yourname, then HLP. Ctrl-C here stops the cluster.")
    return "\n".join([*lines, _reach(bound)])


def warnings(settings: Settings) -> list[str]:
    """What will run, but is probably not what the operator wants."""
    found = [_loopback_warning(settings)]
    if settings.discover and not settings.link_tls and len(settings.cookie) < STRONG_COOKIE:
        found.append(
            "With --discover, anybody on the network can test guesses of so short a cookie."
            f" Use {STRONG_COOKIE} random characters or more."
        )
    if settings.public_url and not settings.proxies and not settings.client_tls:
        found.append(
            "If a proxy is in front, name it with --proxy, or limits can't tell clients apart."
        )
    return [warning for warning in found if warning]


def _loopback_warning(settings: Settings) -> str:
    """Debian's /etc/hosts gives a machine's own name the address 127.0.1.1."""
    host = settings.bind or settings.address.host
    if not is_loopback(host):
        return ""
    mend = "Use this machine's network address in --name, or add --bind 0.0.0.0."
    for peer in settings.peers:
        if is_loopback(peer.host) is False:
            return (
                f"{host} resolves to loopback here, but {peer.host} does not, so {peer.name} can't"
                f" reach this node. {mend}"
            )
    if settings.discover and host not in ("localhost", *resolve(host)):
        return f"{host} resolves to loopback here, so only this machine is searched. {mend}"
    return ""


def _reach(bound: str) -> str:
    if is_loopback(bound):
        return "Only this machine can connect. To let others in, add --bind 0.0.0.0."
    if places := _places(bound):
        return f"Other machines can connect, to {' or '.join(places)}."
    return "Other machines can connect, once this one is on a network."


def _places(bound: str) -> list[str]:
    """What `bound` comes to, for somebody on another machine."""
    if bound not in ("0.0.0.0", "::"):
        return [bound]
    own = [it for it in interfaces() if not it.is_loopback and (bound == "::" or it.version == 4)]
    return [str(it.ip) for it in sorted(own, key=lambda it: it.version)][:4]


def _shown_host(host: str, bound: str) -> str:
    """HOST, unless the node does not listen there, or it is of no use to others who can connect."""
    if bound not in ("0.0.0.0", "::"):
        return host if set(resolve(host)) & set(resolve(bound)) else bound
    if host == bound or is_loopback(host) is not False:
        return next(iter(_places(bound)), "127.0.0.1")
    return host


def _terminal(host: str, port: int, secure: bool) -> str:
    if secure:
        return f"openssl s_client -quiet -connect {host_and_port(host, port)}"
    return f"telnet {host} {port}"


def _page(host: str, port: int, secure: bool) -> str:
    return f"{'https' if secure else 'http'}://{host_and_port(host, port)}"
