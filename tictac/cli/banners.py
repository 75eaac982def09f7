"""The text printed at start-up: where to connect, whether other machines can, and what to type."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from tictac.config.address import LINK_PORTS, NodeAddress
from tictac.config.settings import Settings
from tictac.system.dns import resolve
from tictac.system.network import host_and_port, interfaces, is_loopback, names_this_machine

STRONG_COOKIE = 20
CLEAR_PASSWORDS = "Warning: without --tls-cert, or a proxy with TLS, passwords travel unencrypted."


def for_node(asked: Settings, address: NodeAddress, port: int, store: object) -> str:
    bound, secure = asked.bind or address.host, asked.client_tls is not None
    host = _shown_host(address.host, bound)
    lines = [f"Node {address} is up. Store: {store}."]
    if asked.port is None and port != 8000:
        lines.append(f"Port 8000 is taken, so this node uses {port}.")
    lines.append(f"Play:  {_command(host, port, secure)}   then type CON yourname, and HLP.")
    lines.append(f"Or open {asked.public_url or _web_url(host, port, secure)} in a browser.")
    lines += [f"The {game} gateway is on port {number}." for game, number in asked.gateways]
    is_proxied = asked.proxies and is_loopback(bound)
    lines.append("Others connect through the proxy." if is_proxied else _who_can_connect(bound))
    if takes_clear_passwords(asked):
        lines.append(CLEAR_PASSWORDS)
    if asked.signup == "invite":
        lines.append("People need a code to register. Make one with: tictac admin invite")
    if asked.discover:
        lines.append("Nodes that have the same cookie and --discover will join by themselves.")
    elif not asked.peers:
        peer = NodeAddress(address.name, host, None if address.port in LINK_PORTS else address.port)
        where = host_and_port(host, None) if is_loopback(bound) else "HOST"
        lines.append(f"Add a node with: tictac node --name other@{where} --peers {peer}")
    return "\n".join(lines)


def for_cluster(
    nodes: Sequence[NodeAddress], ports: Sequence[int], bound: str, secure: bool
) -> str:
    host, width = _shown_host(nodes[0].host, bound), max(len(str(node)) for node in nodes)
    lines = [f"A cluster of {len(nodes)} is up. Connect to any node:"]
    lines += [
        f"  {node!s:{width}}   {_web_url(host, port, secure)}   {_command(host, port, secure)}"
        for node, port in zip(nodes, ports, strict=True)
    ]
    lines.append("In a terminal, type CON yourname, then HLP. Ctrl-C here stops the cluster.")
    warning = [] if secure or is_loopback(bound) else [CLEAR_PASSWORDS]
    return "\n".join([*lines, _who_can_connect(bound), *warning])


def warnings(settings: Settings) -> list[str]:
    """Warnings about settings that work, but are probably not what the operator wants."""
    found = [_loopback_warning(settings)]
    if settings.gateways and not settings.guests:
        found.append("A gateway's clients are guests, so with --guests no they can't play.")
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


def takes_clear_passwords(settings: Settings) -> bool:
    """Whether it does so from other machines. A proxy adds TLS, unless --public-url denies it."""
    url = urlsplit(settings.public_url)
    if settings.client_tls or url.scheme == "https" or (settings.proxies and not url.scheme):
        return False
    is_public = bool(url.hostname) and not names_this_machine(url.hostname or "")
    return is_public or not is_loopback(settings.bind or settings.address.host)


def _loopback_warning(settings: Settings) -> str:
    """A warning if the node needs other machines but listens on loopback, and otherwise "".

    That is easy to do by accident: Debian's /etc/hosts gives a machine's own name the address
    127.0.1.1.
    """
    host = settings.bind or settings.address.host
    if not is_loopback(host):
        return ""
    advice = "Use this machine's network address in --name, or add --bind 0.0.0.0."
    for peer in settings.peers:
        if is_loopback(peer.host) is False:
            return (
                f"{host} resolves to loopback here, but {peer.host} does not, so {peer.name} can't"
                f" reach this node. {advice}"
            )
    if settings.discover and host not in ("localhost", *resolve(host)):
        return f"{host} resolves to loopback here, so only this machine is searched. {advice}"
    return ""


def _who_can_connect(bound: str) -> str:
    if is_loopback(bound):
        return "Only this machine can connect. To let others in, add --bind 0.0.0.0."
    if addresses := _outside_addresses(bound):
        return f"Other machines can connect, to {' or '.join(addresses)}."
    return "Other machines can connect, once this one is on a network."


def _outside_addresses(bound: str) -> list[str]:
    """The addresses at which another machine can reach a node that listens on `bound`."""
    if bound not in ("0.0.0.0", "::"):
        return [bound]
    own = [it for it in interfaces() if not it.is_loopback and (bound == "::" or it.version == 4)]
    return [str(it.ip) for it in sorted(own, key=lambda it: it.version)][:4]


def _shown_host(host: str, bound: str) -> str:
    """The host to print in the banner.

    It is `host`, unless the node does not listen there, or other machines can connect but could not
    use that name.
    """
    if bound not in ("0.0.0.0", "::"):
        return host if set(resolve(host)) & set(resolve(bound)) else bound
    if host == bound or is_loopback(host) is not False:
        return next(iter(_outside_addresses(bound)), "127.0.0.1")
    return host


def _command(host: str, port: int, secure: bool) -> str:
    """The shell command that connects a terminal to the node."""
    if secure:
        return f"openssl s_client -quiet -connect {host_and_port(host, port)}"
    return f"telnet {host} {port}"


def _web_url(host: str, port: int, secure: bool) -> str:
    return f"{'https' if secure else 'http'}://{host_and_port(host, port)}"
