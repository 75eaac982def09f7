import json

from tictac.protocol.listings import render

ROWS = [
    {"name": "ana", "node": "a"},
    {"name": "李小龍", "node": "b"},
    {"name": "e\u0301", "node": "c"},
]


def listing(mode, rows=ROWS):
    fields = {"total": len(rows), "next": None, "missing": []}
    return render(mode, "players", rows, [row["name"] for row in rows], fields, ("name", "node"))


def test_absent_fields_are_left_out_but_zero_is_not():
    assert listing("text", []) == listing("board", []) == "total=0"
    assert json.loads(listing("json")) == {"players": ROWS, "total": 3}


def test_a_table_lines_up_on_a_terminal_in_any_script():
    assert listing("board").split("\r\n") == [
        "ana 李小龍 e\u0301 total=3",
        "# name    node",
        "# ana     a",
        "# 李小龍  b",
        "# e\u0301       c",
    ]
