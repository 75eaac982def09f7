import pytest

from tests.support.postgres import database, postgres

__all__ = ["database", "postgres"]

pytest.register_assert_rewrite("tests.reliability.party")
