import os
from importlib.util import find_spec

import pytest


def pytest_pycollect_makemodule():
    if find_spec("chess") is None and os.environ.get("CI") != "true":
        pytest.skip("needs the extra chess")
