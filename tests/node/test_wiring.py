import inspect
from typing import get_args

from tictac.cluster.messages import LinkMessage, Query, union_of
from tictac.commands.table import VERBS


def test_every_message_has_one_route_and_every_query_one_responder(embed):
    parts = embed().node.parts
    assert set(parts.router.routes) == set(get_args(union_of(LinkMessage)))
    assert set(parts.queries.responders) == set(get_args(Query))


def test_every_handler_that_is_a_method_is_bound_to_its_parts(embed):
    handlers = embed().node.parts.pcomandos.handlers
    assert set(handlers) == {
        it.command for it in VERBS.values() if it.runs_on.endswith(("node", "host"))
    }
    assert [it for it in handlers.values() if "self" in inspect.signature(it).parameters] == []
