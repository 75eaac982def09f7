"""Serves a match's record, and a tournament's results, as files."""

import asyncio
import contextlib
import re
from dataclasses import dataclass
from typing import Any

import msgspec
from aiohttp import web
from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.runtime import Runtime
from tictac.cluster.messages import DEADLINE, Call, Caller, CallReply
from tictac.protocol.club.tournaments import ExportTournament
from tictac.protocol.commands import ExportRecord
from tictac.protocol.names import is_match_id
from tictac.psocket import NOT_IN_TIME, PSocketContext

RECORD_ROUTE = "/api/matches/{match}/record"
RESULTS_ROUTE = "/api/tournaments/{tournament:[0-9A-Za-z]{1,24}}/results.{format:csv|json|pgn}"
MAX_RUNNING = 32
"""The most downloads that may be under way at once."""
WRITE_SECONDS = 30.0
"""How long a client may take over each part of a long file."""
NOT_FOUND = {
    "no_such_match": "There is no such match. A private match needs its code.",
    "no_such_tournament": "There is no such tournament. A private one needs its code.",
}
MEMBERS_ONLY = "forbidden: this server is for members, who get a record with REC or TRN export."
STATUS = {"unavailable": 503, "unknown_outcome": 503, "internal": 500}
"""By the command's error code. Any other says that there is no such file, or none yet: 409."""

_unsafe_in_name = re.compile(r"[^A-Za-z0-9_.-]+")
_media_type = re.compile(r"[\w.+-]{1,64}/[\w.+-]{1,64}", re.ASCII).fullmatch


class _ReplyWaiter(LoopActor):
    """Stands in for a psocket, to receive the reply to one call."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.reply: asyncio.Future[CallReply] = runtime.loop.create_future()

    def on_receive(self, message: Any) -> None:
        if isinstance(message, CallReply) and not self.reply.done():
            self.reply.set_result(message)


@dataclass
class DownloadEndpoint:
    """Runs a command for a caller who is not logged in, so its handler decides who may read."""

    psockets: PSocketContext
    running: int = 0

    async def serve_record(self, request: web.Request) -> web.StreamResponse:
        match, code = request.match_info["match"].lower(), request.query.get("code", "").lower()
        if self.psockets.club.guests and not is_match_id(match):
            return _error(404, NOT_FOUND["no_such_match"])
        return await self._serve(request, ExportRecord(match, code))

    async def serve_results(self, request: web.Request) -> web.StreamResponse:
        path, code = request.match_info, request.query.get("code", "").lower()
        command = ExportTournament(path["tournament"].lower(), code, path["format"])
        return await self._serve(request, command)

    async def _serve(
        self, request: web.Request, command: ExportRecord | ExportTournament
    ) -> web.StreamResponse:
        if not self.psockets.club.guests:
            return _error(403, MEMBERS_ONLY)
        if refusal := self.psockets.router.check_upgraded(type(command)):
            return _error(503, refusal.reason)
        if self.running >= MAX_RUNNING:
            return _error(503, "Too many records are being written. Try again.")
        self.running += 1
        try:
            reply = await self._run(command)
            if reply.error in NOT_FOUND:
                return _error(404, NOT_FOUND[reply.error])
            if reply.error:
                return _error(STATUS.get(reply.error, 409), reply.payload)
            page = msgspec.json.decode(reply.payload)
            if "next" in page and isinstance(command, ExportTournament):
                return await self._stream(request, command, page)
            return web.Response(body=page["text"].encode(), headers=_headers(page))
        finally:
            self.running -= 1

    async def _stream(
        self, request: web.Request, command: ExportTournament, page: dict[str, str]
    ) -> web.StreamResponse:
        """If a later page fails, the connection is cut, so nobody takes a part for the whole."""
        response = web.StreamResponse(headers=_headers(page))
        await response.prepare(request)
        with contextlib.suppress(TimeoutError, ConnectionError):
            while request.method == "GET":
                await asyncio.wait_for(response.write(page["text"].encode()), WRITE_SECONDS)
                if "next" not in page:
                    return response
                if (reply := await self._run(replace(command, after=int(page["next"])))).error:
                    break
                page = msgspec.json.decode(reply.payload)
        if request.method == "GET" and request.transport is not None:
            request.transport.abort()
        return response

    async def _run(self, command: ExportRecord | ExportTournament) -> CallReply:
        context, waiter = self.psockets, _ReplyWaiter(self.psockets.runtime)
        caller = Caller(context.router.name, next(context.sessions.numbers), "json")
        context.sessions.enter(caller.conn, waiter.launch())
        try:
            context.start_pcomando(Call(caller, 1, command))
            return await asyncio.wait_for(waiter.reply, DEADLINE)
        except TimeoutError:
            return CallReply(caller.conn, 1, NOT_IN_TIME.reason, NOT_IN_TIME.code)
        finally:
            context.sessions.leave(caller)
            waiter.exit()


def _headers(file: dict[str, str]) -> dict[str, str]:
    """A game chooses the name and the type, so neither goes into a header unchecked."""
    name = _unsafe_in_name.sub("_", file["name"])[-100:].lstrip(".") or "record"
    kind = file["mediaType"] if _media_type(file["mediaType"]) else "text/plain"
    return {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }


def _error(status: int, sentence: str) -> web.Response:
    headers = {"Retry-After": "1"} if status == 503 else None
    return web.Response(status=status, text=f"{sentence}\n", headers=headers)
