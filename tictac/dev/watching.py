"""Notices when the game's file is saved, or a file that it uses, or one of its pictures."""

import asyncio
import contextlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import watchfiles

from tictac.dev.session import DevSession
from tictac.system.tasks import TaskSet
from tictac.web.pictures import TYPES

MAX_FOLDERS = 200
QUIET_MS = 40
"""Changes count as one save until there has been none for this long."""


class SaveWatcher:
    """Watches folders and not files, since many editors save by renaming a new file over the old.

    No folder is watched recursively: a game may lie in a home folder with a million files.
    """

    def __init__(self, file: Path, session: DevSession) -> None:
        self._file, self._session = file, session
        self._tasks = TaskSet()
        self._stop_home, self._stop_others = asyncio.Event(), asyncio.Event()
        self._sources: tuple[set[Path], list[Path]] | None = None

    def start(self) -> None:
        self._tasks.start(self._watch([self._file.parent], self._stop_home))

    def update(self) -> None:
        """Watch the other folders too that the game has used so far."""
        sources = {it.parent for it in self._session.files}, list(self._session.pictures.values())
        if sources == self._sources:
            return
        self._sources, folders = sources, set(sources[0])
        for pictures in sources[1]:
            folders.update([pictures.resolve().parent, *islice(_tree(pictures), MAX_FOLDERS)])
        self._stop_others.set()
        self._stop_others = asyncio.Event()
        if others := sorted(filter(Path.is_dir, folders - {self._file.parent}))[:MAX_FOLDERS]:
            self._tasks.start(self._watch(others, self._stop_others))

    async def close(self) -> None:
        self._stop_home.set()
        self._stop_others.set()
        await self._tasks.close(seconds=2)

    async def _watch(self, folders: list[Path], stop: asyncio.Event) -> None:
        try:
            async for changes in watchfiles.awatch(
                *folders, watch_filter=None, recursive=False, step=QUIET_MS, stop_event=stop
            ):
                await self._on_changes({Path(path) for _, path in changes})
        except (OSError, RuntimeError) as error:
            self._session.note(f"Saves are not noticed: {error}. Set WATCHFILES_FORCE_POLLING=1.")

    async def _on_changes(self, paths: set[Path]) -> None:
        used = {self._file, *self._session.files}
        modules = [path for path in paths if path.suffix == ".py" and path.stem.isidentifier()]
        roots = [folder.resolve() for folder in self._session.pictures.values()]
        inside = [path for path in paths if any(map(path.is_relative_to, roots))]
        pictures = [path for path in inside if path.suffix.lower() in TYPES or path.is_dir()]
        if pictures:
            self._sources = None  # A folder that is new, or was made anew, needs a new watch.
        if modules or pictures or paths & used:
            await self._session.reload(pictures_changed=bool(pictures))


def _tree(folder: Path) -> Iterator[Path]:
    """A folder and those in it that pictures can be served from."""
    yield folder.resolve()
    with contextlib.suppress(OSError):
        for inner in folder.iterdir():
            if inner.is_dir() and not inner.is_symlink() and not inner.name.startswith("."):
                yield from _tree(inner)
