"""What a clone holds, and what must stay out of it. These need no containers."""

import subprocess

import pytest

from tests.deploy.stack import DEPLOY, output_if_it_works, run
from tests.support.postgres import require

ROOT = DEPLOY.parent


def test_a_clone_with_autocrlf_has_the_same_bytes(tmp_path):
    git = ("git", "-C", ROOT)
    require(output_if_it_works(*git, "ls-files", "Makefile"), "this is not a Git checkout")
    clones = []
    for autocrlf in ("true", "false"):
        folder = tmp_path / autocrlf
        run(*git, "-c", f"core.autocrlf={autocrlf}", "checkout-index", "-a", f"--prefix={folder}/")
        files = (path for path in folder.rglob("*") if path.is_file())
        clones.append({path.relative_to(folder): path.read_bytes() for path in files})
    converted, plain = clones
    assert len(plain) > 100
    assert [path for path in plain if converted[path] != plain[path]] == []


@pytest.mark.parametrize("folder", [".", "new/backups", "../docs", "{link}/backups"])
def test_no_backup_is_made_inside_the_checkout(tmp_path, folder):
    (link := tmp_path / "link").symlink_to(ROOT)
    command = [DEPLOY / "backup", folder.format(link=link)]
    done = subprocess.run(command, cwd=DEPLOY, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "outside the checkout" in done.stderr
