"""Serves the files in a game's folder of pictures, and nothing else of the disk."""

import asyncio
import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from tictac.web.files import is_held

ROUTE = "/pictures/{game}/{name:.+}"
TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
MAX_BYTES = 4 << 20
CHUNK = 64 << 10
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"
"""An SVG file that is opened as a page may style itself. It runs no script and fetches nothing."""

# On Windows, a backslash separates folders, and a colon names a drive or a hidden stream.
_is_plain_name = re.compile(r"[^.\\:\x00-\x1f][^\\:\x00-\x1f]*").fullmatch


class PictureError(Exception):
    """A name is not that of a picture that may be served. The sentence names no folder."""


@dataclass(frozen=True)
class PictureFile:
    """A picture as it was when it was found. `version` changes whenever the file does."""

    path: Path
    size: int
    version: str

    def read(self, start: int) -> bytes:
        """One chunk. Raises OSError if the file has changed since it was found."""
        with self.path.open("rb") as file:
            file.seek(start)
            chunk = file.read(CHUNK)
            if _version(os.fstat(file.fileno())) != self.version:
                raise OSError("The picture has changed.")
        return chunk


def find(folder: Path, name: str) -> PictureFile:
    """The picture of that name, which may lie in a subfolder. Raises PictureError."""
    if Path(name).suffix.lower() not in TYPES:
        raise PictureError(f"A picture's name ends in one of {', '.join(TYPES)}.")
    missing = PictureError("There is no such picture.")
    if not all(map(_is_plain_name, name.split("/"))):
        raise missing
    try:
        path = (folder / name).resolve(strict=True)
        # A symbolic link counts only if it leads to a file that could be asked for by name.
        parts, status = path.relative_to(folder.resolve()).parts, path.stat()
    except (OSError, ValueError, RuntimeError):  # Before Python 3.13, a loop is a RuntimeError.
        raise missing from None
    is_file = stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK)
    if not (is_file and path.suffix.lower() in TYPES and all(map(_is_plain_name, parts))):
        raise missing
    if status.st_size > MAX_BYTES:
        raise PictureError(f"That picture is larger than {MAX_BYTES >> 20} MiB.")
    return PictureFile(path, status.st_size, _version(status))


def _version(status: os.stat_result) -> str:
    return f"{status.st_size:x}-{status.st_mtime_ns:x}"


@dataclass
class PictureEndpoint:
    """Serves ROUTE from `folders`, which has each game's folder by the game's name."""

    folders: Mapping[str, Path]

    async def serve(self, request: web.Request) -> web.StreamResponse:
        folder = self.folders.get(request.match_info["game"])
        if folder is None:
            raise web.HTTPNotFound(text="This node has no pictures of that game.\n")
        try:
            picture = await asyncio.to_thread(find, folder, request.match_info["name"])
        except PictureError as error:
            raise web.HTTPNotFound(text=f"{error}\n") from None
        headers = {"ETag": f'"{picture.version}"', "Content-Security-Policy": POLICY}
        if is_held(request, picture.version):
            return web.Response(status=304, headers=headers)
        response = web.StreamResponse(headers=headers)
        response.content_type = TYPES[picture.path.suffix.lower()]
        response.content_length = picture.size
        try:
            await response.prepare(request)
            # A slow reader holds one chunk in memory, and no open file.
            for start in range(0, 0 if request.method == "HEAD" else picture.size, CHUNK):
                await response.write(await asyncio.to_thread(picture.read, start))
        except OSError:
            response.force_close()  # The client sees that the body is short, and won't keep it.
        return response
