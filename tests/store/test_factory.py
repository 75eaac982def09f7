import subprocess
import sys

import pytest

from tictac.store.base import StoreError
from tictac.store.factory import make_store


def choose(spec, node="ann", data=None, keep=60):
    return make_store(spec, node=node, data=data, keep=keep)


def test_the_file_is_named_by_the_node_and_stays_in_the_folder(tmp_path):
    assert str(choose("sqlite", data=tmp_path)) == f"sqlite ({tmp_path}/ann.sqlite)"
    assert str(choose("sqlite", "../a b", tmp_path)) == f"sqlite ({tmp_path}/..%2Fa%20b.sqlite)"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_DATA_HOME is for Linux")
def test_the_default_folder_is_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert str(choose("sqlite")) == f"sqlite ({tmp_path}/tictac/ann.sqlite)"


def test_only_postgres_is_shared():
    specs = ["memory", "sqlite", "postgres://127.0.0.1/db", "postgresql://127.0.0.1/db"]
    assert [choose(spec).shared for spec in specs] == [False, False, True, True]


@pytest.mark.parametrize("spec", ["", "SQLite", "sqlite:///a.db", "mysql://a:hunter2@127.0.0.1"])
def test_anything_else_is_refused_without_being_quoted(spec):
    with pytest.raises(StoreError, match="memory, sqlite or a URL") as refusal:
        choose(spec)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("keep", [-1, float("nan")])
def test_a_senseless_retention_is_refused(keep):
    with pytest.raises(StoreError, match="zero seconds or more"):
        choose("sqlite", keep=keep)


def test_asyncpg_is_not_imported_for_sqlite():
    script = (
        "import sys; from tictac.store.factory import make_store;"
        "make_store('sqlite', node='a', data=None, keep=1); sys.exit('asyncpg' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
