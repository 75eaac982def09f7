"""Three real nodes behave as one server."""

from collections import Counter

from tests.cluster.watching import Gauge, listed
from tests.support.nodes import new_match_on
from tests.support.players import eventually


def race(clients, line):
    for client in clients:
        client.send(line)
    return [client.reply() for client in clients]


def test_twenty_race_for_one_seat(trio):
    host = trio[0].player("host")
    rivals = [trio[number % 3].player(f"p{number}") for number in range(20)]
    for owner in trio * 3:
        match = new_match_on(owner, host).match
        rivals.append(rivals.pop(0))

        replies = race(rivals, f"ACC 1 {match}")

        assert Counter(reply.code for reply in replies) == {"OK": 1, "full": 19}
        winner = rivals[[reply.code for reply in replies].index("OK")]
        assert host.ok("OBS", match)["players"] == f"host,{winner.name}"


def test_twenty_race_for_one_name(trio):
    rivals = [trio[number % 3].connect() for number in range(19)]
    for turn in range(30):
        rivals.insert(turn % 20, trio[turn % 3].connect())

        codes = [reply.code for reply in race(rivals, f"CON name{turn}")]

        assert Counter(codes) == {"OK": 1, "name_taken": 19}
        rivals.pop(codes.index("OK"))


def test_a_name_is_free_everywhere_once_its_holder_has_gone(trio):
    a, b, c = trio
    ana, rival = a.player("Ana"), b.connect()
    assert rival.say("CON ANA").code == "name_taken"
    ana.ok("BYE")
    rival.log_in("ANA").close()
    late = c.connect()
    assert eventually(lambda: late.say("CON ana").code == "OK")


def test_a_player_resumes_on_each_node_in_turn(trio):
    a, b, c = trio
    ana, bob = a.player("ana"), b.player("bob")
    matches = [new_match_on(owner, ana, "grace=60").match for owner in trio]
    for match in matches:
        bob.ok("ACC", match)

    for node, (hers, his) in zip([b, c], ["14", "25"], strict=True):
        old, ana = ana, node.player("ana", ana.token)
        assert old.update("closing")["reason"] == "replaced"
        assert {ana.update("stateChanged", turn="ana").match for _ in trio} == set(matches)
        for match in matches:
            ana.ok("PLA", match, hers)
            moved = bob.ok("PLA", match, his)
            assert ana.update("stateChanged", seq=moved["seq"]).match == match

    ana.close()
    assert a.connect().say("CON ana").code == "name_taken"
    for match in matches:
        bob.ok("PLA", match, "resign")
    ana = a.player("ana", ana.token)
    assert {ana.update("matchFinished", winner="ana").match for _ in trio} == set(matches)


def pages(player, verb, key, *arguments):
    found = [player.ok(verb, *arguments)]
    while found[-1].fields.get("next"):
        assert len(found) < 50
        found.append(player.ok(verb, *arguments, f"after={found[-1]['next']}"))
    return [page[key] for page in found], {page["total"] for page in found}


def test_lsg_merges_and_pages_the_matches_of_all_nodes(trio):
    a, b, c = trio
    ana, bob, cy = a.player("ana"), b.player("bob"), c.player("cy")
    made = [new_match_on(owner, ana).match for owner in trio * 7]
    playing, waiting = sorted(made[:6]), sorted(made[6:])
    for match in playing:
        bob.ok("ACC", match)
    ana.ok("NEW", "private=yes")
    assert listed(ana) == listed(bob) == listed(cy) == waiting + playing
    assert listed(cy, "status=open") == waiting
    assert listed(cy, "status=playing", "game=tictactoe") == playing

    cy.ok("MOD", "json")
    for limit, sizes in [(1, [1] * 21), (7, [7, 7, 7]), (20, [20, 1]), (21, [21])]:
        found, totals = pages(cy, "LSG", "matches", f"limit={limit}")
        assert [len(page) for page in found] == sizes
        assert [row["instanceID"] for page in found for row in page] == waiting + playing
        assert totals == {21}


def test_who_merges_and_pages_the_players_of_all_nodes(trio):
    names = ["ana", "Bob", "cy", "Dee", "eve", "Flo", "gus", "Hal", "Ñu"]
    homes = dict(zip(names, "abcaaabcb", strict=True))
    asker, *_ = [trio["abc".index(home)].player(name) for name, home in homes.items()]
    asker.ok("MOD", "json")

    for limit, sizes in [(2, [2, 2, 2, 2, 1]), (3, [3, 3, 3]), (9, [9])]:
        found, totals = pages(asker, "WHO", "players", f"limit={limit}")
        assert [len(page) for page in found] == sizes
        assert [(row["name"], row["node"]) for page in found for row in page] == [*homes.items()]
        assert totals == {9}


def play_a_hundred(ana, bob, cy, ending):
    def each(player, verb, move=""):
        player.send("".join(f"{verb} 1 {match} {move}\r\n" for match in matches).encode())
        assert {player.reply().code for _ in matches} == {"OK"}

    ana.send(b"NEW 1\r\n" * 100)
    matches = [ana.reply().match for _ in range(100)]
    each(bob, "ACC")
    each(cy, "OBS")
    if ending == "win":
        for player, cell in zip([ana, bob] * 3, "14253", strict=False):
            each(player, "PLA", cell)
    elif ending == "resign":
        each(bob, "PLA", "resign")
    elif ending == "bye":
        ana.ok("BYE")


def test_nothing_is_left_of_thousands_of_matches_and_connections(trio):
    gauge = Gauge(trio[0])

    def counts():
        counters = ("actors", "timers", "subscriptions", "matches", "connections")
        return {name: [report[it] for it in counters] for name, report in gauge.reports().items()}

    # Each node's pstat has a timer, and so has the gauge's psocket while it waits.
    eventually(lambda: sum(gauge.read("timers").values()) == 3 + 1)
    gauge.await_idle()
    before = counts()

    for turn, ending in enumerate(["win", "resign", "bye", "vanish"] * 5):
        players = [trio[(turn + at) % 3].player(f"p{turn}-{at}") for at in range(3)]
        play_a_hundred(*players, ending)
        assert counts() != before
        visitors = [trio[at % 3].connect() for at in range(100)]
        for at, visitor in enumerate(visitors):
            visitor.send(
                [f"CON v{turn}-{at}\nNEW 1\nLSG 2 limit=1\n", "CON x", "", "\n"][at % 4].encode()
            )
        for client in players + visitors:
            client.close()

    try:
        eventually(lambda: counts() == before)
    except AssertionError:
        assert counts() == before
