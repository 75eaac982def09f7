"""How an operator's commands find a running node, and ask it over its link port."""

import asyncio
import functools
import inspect
import os
from collections.abc import Callable
from typing import Any

from tictac.cli import common
from tictac.cli.common import run
from tictac.cluster.admin import AdminReply, AdminRequest, NodeNotFoundError, send_request
from tictac.config import tls
from tictac.config.address import LINK_PORTS, NodeAddress
from tictac.config.settings import Credentials
from tictac.system.errors import OperatorError
from tictac.system.network import interfaces

MAX_ADDRESSES = 16


def _credentials(
    cookie: common.Cookie = None,
    cookie_file: common.CookieFile = None,
    link_cert: common.LinkCert = None,
    link_key: common.LinkKey = None,
    link_ca: common.LinkCa = None,
) -> Credentials:
    secret = common.load_cookie(cookie, cookie_file)
    return Credentials(secret, tls.for_links(link_cert, link_key, link_ca))


def with_link_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_credentials`, and pass it the result as its first argument.

    Typer reads a command's options from its signature, so the wrapper declares both sets.
    """
    link_options = inspect.signature(_credentials).parameters
    _, *own_options = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        credentials = _credentials(**{name: given.pop(name) for name in link_options})
        command(credentials, **given)

    vars(wrapper)["__signature__"] = inspect.Signature([*own_options, *link_options.values()])
    return wrapper


def ask(request: AdminRequest, node: str, credentials: Credentials) -> AdminReply:
    return run(send_request(request, run(find_node(node, credentials)), credentials))


async def find_node(text: str, credentials: Credentials) -> NodeAddress:
    """The address that `text` gives, or that of a local node: the one so named, or any for ""."""
    if "@" in text:
        return NodeAddress.parse(text)
    for address in await local_nodes(credentials):
        if text in ("", address.name):
            return address
    raise OperatorError(f"No node called {text} runs on this machine; give NAME@HOST[:PORT].")


async def local_nodes(credentials: Credentials) -> list[NodeAddress]:
    """The nodes of this machine that share our cookie."""
    places = _local_places()
    asked = (send_request(AdminRequest("name"), place, credentials) for place in places)
    answers = await asyncio.gather(*asked, return_exceptions=True)
    found: dict[str, NodeAddress] = {}
    for place, answer in zip(places, answers, strict=True):
        if isinstance(answer, AdminReply):
            name = NodeAddress.parse(answer.node).name
            found.setdefault(answer.node, NodeAddress(name, place.host, place.port))
    if found:
        return list(found.values())
    for answer in answers:
        if isinstance(answer, BaseException) and not isinstance(answer, NodeNotFoundError):
            raise answer
    raise OperatorError("No node answers on this machine; start one, or name it as NAME@HOST:PORT.")


def _local_places() -> list[NodeAddress]:
    """The addresses to try for a local node: TICTAC_NAME's port, then the default link ports."""
    own = sorted(interfaces(), key=lambda it: (not it.is_loopback, it.version))
    # Debian gives the machine's name 127.0.1.1, which is no interface's address.
    hosts = list(dict.fromkeys([*(str(it.ip) for it in own[:MAX_ADDRESSES]), "127.0.1.1"]))
    named = os.environ.get("TICTAC_NAME")
    ports = dict.fromkeys([*(NodeAddress.parse(named).ports if named else ()), *LINK_PORTS])
    return [NodeAddress("", host, port) for port in ports for host in hosts]
