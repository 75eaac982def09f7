"""The check of new JavaScript can pass, and can fail."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OLD = (ROOT / "tictac/web/static/dom.js").as_uri()
GOOD = f"""// @ts-check
import * as dom from "{OLD}";

/** @param {{string}} name */
export function greet(name) {{
  document.title = name;
  return dom;
}}
"""


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (GOOD, ""),
        (GOOD.replace("{string}", "{number}"), "not assignable"),
        (GOOD.replace("/** @param {string} name */", ""), "implicitly has an 'any' type"),
        (GOOD.replace("return dom;", "debugger;\n  return dom;"), "no-debugger"),
        (GOOD.removeprefix("// @ts-check"), "must start with"),
    ],
    ids=["good", "wrong type", "no type", "lint", "opted out"],
)
def test_a_new_file_is_linted_and_type_checked(tmp_path, source, complaint):
    if not (ROOT / ".venv/bin/deno").exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("deno is not in .venv")
    (tmp_path / "new.js").write_text(source)
    command = [ROOT / ".ci/check-javascript", tmp_path / "new.js"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert bool(done.returncode) == bool(complaint), done.stderr
    assert complaint in done.stderr
