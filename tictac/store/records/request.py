"""The base of requests to the records, their encoding, and the ways in which they fail."""

from functools import cache
from typing import Any, ClassVar, Generic, TypeVar, get_args

import msgspec
from msgspec import Struct

from tictac.rules.refusal import Refusal

R = TypeVar("R")

KINDS: dict[str, type["RecordsRequest[Any]"]] = {}
"""Every class of request, by name."""


class RecordsRequest(Struct, Generic[R], frozen=True):
    """One transaction, whose result has the type R. It travels by its class and field names."""

    writes: ClassVar[bool]

    def __init_subclass__(cls) -> None:
        KINDS[cls.__name__] = cls


class RecordsRead(RecordsRequest[R], frozen=True):
    """A request that changes nothing."""

    writes: ClassVar[bool] = False


class RecordsWrite(RecordsRequest[R], frozen=True):
    """A request that is committed durably, after all other writes, and at most once."""

    writes: ClassVar[bool] = True


class RefusalError(Exception):
    """Ends a transaction with no change. A pcomando replies with the refusal."""

    def __init__(self, reason: str, code: str) -> None:
        super().__init__(reason)
        self.refusal = Refusal(reason, code)


class RecordsAwayError(RefusalError):
    """The records did not answer. With `may_have_run`, a write may yet take effect."""

    def __init__(self, reason: str = "", may_have_run: bool = False) -> None:
        if may_have_run:
            reason = "The club's records did not answer, so this may or may not have happened."
        reason = reason or "The club's records can't be reached just now. Try again."
        super().__init__(reason, "unknown_outcome" if may_have_run else "unavailable")


encode = msgspec.msgpack.Encoder().encode


def decode_result(request: RecordsRequest[R], data: bytes) -> R:
    result: R = _result_decoder(type(request).__name__).decode(data)
    return result


def result_type(kind: type[RecordsRequest[Any]]) -> Any:
    return get_args(kind.__orig_bases__[0])[0]  # type: ignore[attr-defined]


@cache
def _result_decoder(name: str) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(result_type(KINDS[name]))
