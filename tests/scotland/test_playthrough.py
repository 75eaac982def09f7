"""A recorded match, as its players see it. RECORD=1 writes it anew; read the diff afterwards."""

import os
import re
from pathlib import Path

from tests.scotland.games import YARD

RECORDING = Path(__file__).with_name("playthrough.txt")


def test_a_match_plays_as_recorded(embed):
    node, recorded = embed(YARD), RECORDING.read_text()
    people = {name: node.player(name) for name in ("ana", "bob", "cy")}
    match, played = "MATCH", ""
    for speaker, command in re.findall(r"^(\w+)> (.*)", recorded, re.MULTILINE):
        for person in people.values():
            person.heard.clear()
        reply = people[speaker].say(command.replace("MATCH", match))
        match = reply.match if command.startswith("NEW") else match
        played += f"\n{speaker}> {command}\n"
        for name, person in people.items():
            person.ok("PNG")  # Its reply follows all that the command caused.
            played += "".join(f"{name}< {line.text}\n" for line in person.heard[:-1])
    played = played.replace(match, "MATCH").lstrip()
    if os.environ.get("RECORD"):
        RECORDING.write_text(played)
    assert played == recorded
