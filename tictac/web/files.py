"""The browser client's files, served from memory."""

import functools
import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

FOLDER = Path(__file__).with_name("static")
CLIENT = FOLDER.with_name("client.js")
"""It lies beside the folder as its URL does, so that relative imports hold in both places."""
PUSH_WORKER = FOLDER.with_name("push-worker.js")
"""A service worker can steer only the pages at or below its own folder, so it lies at the top."""
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def add_routes(router: web.UrlDispatcher) -> None:
    """Add one route for each file, so that no request ever names a path on the disk."""
    add_file(router, FOLDER / "index.html", "/")
    add_file(router, CLIENT, "/client.js")
    add_file(router, PUSH_WORKER, "/push-worker.js")
    add_folder(router, FOLDER, "/static")


def add_folder(router: web.UrlDispatcher, folder: Path, prefix: str) -> None:
    for name, path in _listed(folder).items():
        add_file(router, path, f"{prefix}/{name}")


def add_file(router: web.UrlDispatcher, path: Path, url: str) -> None:
    router.add_get(url, _sender(path))


def is_held(request: web.Request, version: str) -> bool:
    """Whether the client has the version of a file that this ETag, without its quotes, names."""
    # A proxy that compresses makes the tag weak or adds to it, and a cache may list several.
    held = ",".join(request.headers.getall("If-None-Match", []))
    return held == "*" or version in held


@functools.cache
def _listed(folder: Path) -> dict[str, Path]:
    served = (it for it in folder.rglob("*") if it.suffix in TYPES and it != folder / "index.html")
    return {path.relative_to(folder).as_posix(): path for path in sorted(served)}


@functools.cache
def _sender(path: Path) -> Callable[[web.Request], Awaitable[web.Response]]:
    body = path.read_bytes()
    digest = hashlib.blake2b(body, digest_size=12).hexdigest()
    tag = f'"{digest}"'

    async def send(request: web.Request) -> web.Response:
        if is_held(request, digest):
            return web.Response(status=304, headers={"ETag": tag})
        return web.Response(body=body, headers={"ETag": tag, "Content-Type": TYPES[path.suffix]})

    return send
