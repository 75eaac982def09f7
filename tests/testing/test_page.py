"""The code in the page on checking runs as it is printed."""

from tests.examples.test_docs import blocks
from tests.testing.secretive import Drawing
from tests.testing.support import report, variant


def test_the_pages_code_works():
    names = {}
    exec("\n".join(blocks("checking.md")), names)
    names["test_a_taken_cell_is_refused"]()
    names["test_random_matches"]()
    game = variant(Drawing())
    type(game).resample_hidden = names["resample_hidden"]
    found = report(game)
    assert (found.findings, found.warnings) == ([], {})
