"""The first release, installed from git history into a virtual environment of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

COMMIT = "bd78523e0f458b0d9fe6588e12b496581ab9b41c"
HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def require_release():
    """Skip the test where the release can't be had from git, but fail it in CI."""
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    if not shutil.which("git"):
        give_up("git is not installed, so the first release can't be read from the history")
    lookup = ["git", "-C", ROOT, "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    if subprocess.run(lookup, capture_output=True, timeout=60).returncode:
        give_up(f"the first release, {COMMIT[:7]}, is not in the history (git fetch --unshallow)")


def output(*command, **options):
    """What a command prints. It must succeed."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=90, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Release:
    """`tictac` and `python` are its commands. It shares only third-party libraries with us."""

    def __init__(self, folder):
        self._home = folder / "venv"
        self._install(folder)
        (self.site,) = self._home.glob("lib/*/site-packages")
        self._lend_libraries(folder / "libraries")
        self._record_imports()
        self.tictac, self.python = self._command("tictac"), self._command("python")

    @staticmethod
    def source(path):
        """The text of a file in the release's commit."""
        return output("git", "-C", ROOT, "show", f"{COMMIT}:{path}")

    def imports(self, pid="*"):
        """The files of this project that one of the release's processes imported, or all did."""
        records = (self.site / "imports").glob(str(pid))
        return {Path(line) for record in records for line in record.read_text().splitlines()}

    def runs_on(self, node):
        """Whether a node's present process has imported the release's code."""
        return bool(self.imports(node.process.pid))

    def foreign_imports(self):
        """Those among the imported files that are not the release's own."""
        return {file for file in self.imports() if not file.is_relative_to(self.site)}

    def _install(self, folder):
        archive = folder / "release.tar"
        output("git", "-C", ROOT, "archive", "--prefix=release/", "-o", archive, COMMIT)
        pip, offline = (sys.executable, "-m", "pip", "-q"), ("--no-deps", "--no-index")
        output(*pip, "wheel", *offline, "--no-build-isolation", "-w", folder, archive)
        output(sys.executable, "-m", "venv", "--without-pip", self._home)
        (wheel,) = folder.glob("*.whl")
        output(*pip, "--python", self._home, "install", *offline, "--ignore-installed", wheel)

    def _lend_libraries(self, folder):
        """Today's metadata stays behind, because the release would load its entry points."""
        folder.mkdir()
        for entry in Path(sysconfig.get_path("purelib")).iterdir():
            if "tictac" not in entry.name and not (self.site / entry.name).exists():
                (folder / entry.name).symlink_to(entry)
        (self.site / "libraries.pth").write_text(f"{folder}\n")

    def _record_imports(self):
        (self.site / "imports").mkdir()
        shutil.copy(HERE / "import_recorder.py", self.site)
        (self.site / "import_recorder.pth").write_text("import import_recorder\n")

    def _command(self, name):
        """Neither PYTHONPATH nor the working folder is searched, by it or by its children."""
        return ["env", "-u", "PYTHONPATH", "PYTHONSAFEPATH=1", str(self._home / "bin" / name)]
