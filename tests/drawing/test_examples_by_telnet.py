"""Each example is played to its end over a socket, by people who see only the drawings."""

import itertools
import re

from tests.drawing.support import Telnet, seeded
from tests.support.examples import FOGBOUND, LANTERNS, SKERRIES, THORNS


def seat(node, game, names, options=""):
    people = [Telnet(node, name) for name in names]
    match = people[0].type(f"NEW {game} {options}").match
    for person in people[1:]:
        person.type(f"ACC {match}")
    return people


def movers(people, most):
    """Whoever is to move, until the match has a winner."""
    for _ in range(most):
        if "Winner: " in people[0].screen:
            return
        yield next(person for person in people if person.is_to_move)
    raise AssertionError(people[0].screen)


def test_thorns(embed):
    people = seat(embed(seeded(THORNS)), "thorns", ["ana", "bob", "cy", "dee"], "deals=1")
    ana = people[0]
    assert "pass CARDS   (Pass to bob)" in ana.screen
    hand, ids = re.search(r"ana: hand (.*)\n(.*)", ana.screen).groups()
    assert len(hand.split()) == 13
    assert ids.split() == ana.listed("CARDS: 3 of ")
    assert "For cards, give 3 of" in ana.type(f"PLA . pass {ids.split()[0]}").text
    for person in people:
        person.play("pass " + " ".join(person.listed("CARDS: 3 of ")[-3:]))
    for person in movers(people, 53):
        person.play(person.listed("You can play: ")[0])
    thorns = dict(item.split() for item in ana.listed("Thorns: "))
    assert sum(map(int, thorns.values())) == 20
    assert f"Winner: {min(thorns, key=lambda name: int(thorns[name]))}" in ana.screen
    assert len(re.findall(r"^> \w+ takes", ana.screen, re.MULTILINE)) == 4


def test_skerries(embed):
    people = seat(embed(seeded(SKERRIES)), "skerries", ["ana", "bob"], "points=5")
    people[0].type("BGN .")
    played = set()
    for person in movers(people, 400):
        screen = person.screen
        picture = screen[: screen.index(" is the line from ")]
        forms = dict(re.findall(r"^  ([a-z]+) (.*(?:\n    .*)*)", screen, re.MULTILINE))
        examples = dict(re.findall(r"Such as: ((\w+).*)", screen))
        examples = {kind: move for move, kind in examples.items()}
        paths = picture.count("@" if person.name == "ana" else "$")
        wanted = ["light"] if "light" not in played else ["hut", *["path"] * (paths < 14)]
        building = [it for it in wanted if it in forms]
        if "land" in forms:
            corner = person.listed("CORNER: one of ")[20]
            assert re.search(rf"(?<!\w){corner}(?![\d)])", picture)
            refusal = person.type(f"PLA . land {corner} 1-4").text
            move = f"land {corner} {re.search(r'one of ([0-9-]+)', refusal)[1]}"
        elif "decline" in screen:
            move = "accept" if "accept" in screen and "decline" in played else "decline"
        elif building:
            move = f"{building[0]} {re.search(r'one of ([0-9-]+)', forms[building[0]])[1]}"
        elif "offer" in forms and "accept" not in played:
            move = examples["offer"]
        elif "swap" in forms and "swap" not in played:
            move = examples["swap"]
        else:
            goods = {good: int(n) for n, good in re.findall(r"\[(\d+) (\w+)\]", screen)}
            cost = re.search(rf"  {wanted[0]} +(\d.*)", screen)[1]
            for amount, good in re.findall(r"(\d) (\w+)", cost):
                goods[good] -= int(amount)
            scarce, *_, spare = sorted(goods, key=goods.get)
            move = f"swap {spare} for {scarce}" if goods[spare] >= 3 else "end"
        person.play(move)
        played.add(move.split()[0])
        if move.startswith(("hut", "light")):
            assert f"{move.split()[1]}{move[0].upper()}" in person.screen
    assert played == {"land", "path", "hut", "light", "offer", "accept", "decline", "swap", "end"}


def test_lanterns(embed):
    node = embed(seeded(LANTERNS))
    ana, bob, cy, dee = people = [Telnet(node, name) for name in ("ana", "bob", "cy", "dee")]
    ana.type("HLP lanterns")
    assert "Option extra: One more guess" in ana.screen
    assert "Teal-keeper" in ana.screen
    match = ana.type("NEW lanterns extra=no match.role=Teal-seeker").match
    for person in people[1:]:
        person.type(f"ACC {match}")
    assert re.search(r"Teal-seeker +ana, 2 free\nany +bob, cy, dee", bob.screen)
    command = re.search(r"role: ACC 1 (.*)ROLE", bob.screen)[1]
    for person, role in ((bob, "Teal-keeper"), (cy, "Amber-keeper")):
        assert person.type(f"ACC {command}{role}").kind == "OK"
    ana.type("BGN .")

    assert "WORD (Clue): one word\n    COUNT (Words): a number from 1 to 7" in cy.screen
    assert "Teal" not in dee.screen.partition("\nana")[0]
    cy.play("clue 灯り 2")
    assert "Amber's clue is 灯り, 2." in dee.screen
    key = {}
    for words, kinds in itertools.pairwise(bob.screen.splitlines()):
        if words.startswith("["):
            key |= zip(re.findall(r"\w+", words), kinds.split(), strict=True)
    dee.play(next(it for it in dee.listed("You can play: ") if key[it.split()[1]] == "Amber"))
    assert dee.listed("You can play: ")[-1] == "stop"
    dee.play("stop")
    bob.play("clue all 6")
    for word in (it for it in key if key[it] == "Teal"):
        assert f"[{word}]" in ana.screen
        ana.play(f"light {word}")
        assert f"({word})" in dee.screen
    assert dee.screen.endswith("Winner: ana,bob of Teal (win).")


def test_fogbound(embed):
    ana, bob = people = seat(embed(seeded(FOGBOUND)), "fogbound", ["ana", "bob"])
    assert ana.screen.index("place SHIP WAY CELL") < ana.screen.index("scatter")
    ana.play("place ketch down C4")
    assert re.search(r"4  · · K.*\n5  · · K.*\n6  · · K.*\n7  · · ·", ana.screen)
    assert ana.listed("SHIP: one of ") == ["barque (4)", "sloop (3)", "dinghy (2)"]
    while example := re.search("Such as: (.*)", ana.screen):
        ana.play(example[1])
    bob.play("scatter")
    assert re.match("bob's waters +ana's waters", ana.screen)
    for person in movers(people, 128):
        cell = person.listed("You can play: ")[0]
        person.play(cell)
        row = re.search(rf"^{cell[1]}  (.{{15}})", person.screen, re.MULTILINE)[1].split()
        mark = row["ABCDEFGH".index(cell[0])]
        assert mark != "·"
        assert (mark == "o") == (f"{person.name} fires at {cell}, and misses" in person.screen)
    assert re.search(r"Ships afloat: .*\b0\b", ana.screen)
