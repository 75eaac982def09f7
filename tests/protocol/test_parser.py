import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tictac import Pos
from tictac.commands.table import VERBS
from tictac.protocol import commands as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.parser import Parser
from tictac.protocol.verbs import by_word

M = "bcdfghjk2"
TOKEN = "0123456789abcdef" * 2


def parse(line, latest=M):
    line = line if isinstance(line, bytes) else line.encode()
    return Parser(VERBS, {"tictactoe", "nim"}).parse(line, not line.startswith(b"CON"), latest)


def test_a_quote_cannot_put_a_space_in_a_cmdid():
    assert refusal('ACT a=" b"').cmdid == 'a="'
    assert parse(' REG\t1  password="two  spaces"') == ("1", cmd.Register("two  spaces"))


def refusal(line, latest=M):
    with pytest.raises(ProtocolError) as caught:
        parse(line, latest)
    return caught.value


@pytest.mark.parametrize(
    ("line", "cmdid", "command"),
    [
        ("CON ana", "ana", cmd.Connect("ana")),
        ("CON 0 ana", "0", cmd.Connect("ana")),
        (f"CON ana token={TOKEN}", "ana", cmd.Connect("ana", TOKEN)),
        (f"CON 7 ana token={TOKEN.upper()}", "7", cmd.Connect("ana", TOKEN)),
        ("LSG 1", "1", cmd.ListMatches(limit=100)),
        (
            f"LSG 1 game=NIM status=open after=0{M}",
            "1",
            cmd.ListMatches("nim", "open", 100, f"0{M}"),
        ),
        ("LSG 1 limit=5000", "1", cmd.ListMatches(limit=1000)),
        ("WHO 1 limit=2 after=ana", "1", cmd.ListPlayers(2, "ana")),
        ("new Ab", "Ab", cmd.New("tictactoe")),
        ("NEW nim nim", "nim", cmd.New("nim")),
        ("NEW 1 NIM clock=0 grace=1.5 private=yes", "1", cmd.New("nim", 0, 1.5, True)),
        ('NEW 1 nim a=B c="d \\"e\\""', "1", cmd.New("nim", options={"a": "B", "c": 'd "e"'})),
        (f" \tacc  1\t{M.upper()} code=XY ", "1", cmd.Accept(M, "xy")),
        (f"ACC {M} {M}", M, cmd.Accept(M)),
        ("BGN 1 .", "1", cmd.Begin(M)),
        ("OBS 1 . code=xy", "1", cmd.Observe(M, "xy")),
        ("LEA 1 .", "1", cmd.Leave(M)),
        ("PLA 1 . 2 \t 3", "1", cmd.Play(M, "2 3")),
        (f"PLA {M} . 5", M, cmd.Play(M, "5")),
        (f"PLA {'é' * 32} . 5", "é" * 32, cmd.Play(M, "5")),
        ("PLA 1 . key=a Go key=B", "1", cmd.Play(M, "key=a Go", "B")),
        ('PLA 1 . {"play": "resign", "key": 7}', "1", cmd.Play(M, "resign", "7")),
        ('PLA 1 . {"play": 5, "key": "a"} key=b', "1", cmd.Play(M, "5", "b")),
        ('PLA 1 . {"play": "say key=x"}', "1", cmd.Play(M, "say key=x")),
        (r'PLA 1 . {"play":"say \"} key=x","key":"a"}', "1", cmd.Play(M, 'say "} key=x', "a")),
        ('PLA 1 . {"play": "say key=x"} key=b', "1", cmd.Play(M, "say key=x", "b")),
        ('PLA 1 . say "hi key=b', "1", cmd.Play(M, 'say "hi', "b")),
        (
            f'PLA 1 . {{"pos1":{{"x":1}},"pos2":{{"x":2,"y":3,"z":4}},"pieceID":"p",'
            f'"instanceID":"{M}","reason":"why not","unheard":[1]}}',
            "1",
            cmd.Play(M, "", "", cmd.MoveByPosition(Pos(1, 0), Pos(2, 3, 4), "p")),
        ),
        ("MSG 1 . to=bob well  played", "1", cmd.Say(M, "well played", "bob")),
        ("MSG 1 . a\x0cb\x1fc", "1", cmd.Say(M, "a\x0cb\x1fc")),
        ("MSG 1 . a\u00a0b to=c", "1", cmd.Say(M, "a\u00a0b to=c")),
        ("MOD 1 JSON", "1", cmd.SetMode("json")),
        ("QUE 1 NIM", "1", cmd.Queue(cmd.New("nim"))),
        ("BOT 1 .", "1", cmd.SeatBot(M, "strong")),
        ("BOT 1 . level=random", "1", cmd.SeatBot(M, "random")),
        ("HIS 1 . code=xy limit=5 after=2.600", "1", cmd.History(M, "xy", 5, 2, 600)),
        ("REM 1 .", "1", cmd.Rematch(M)),
        ("HLP", "-", cmd.Help()),
        ("HLP 1", "1", cmd.Help()),
        ("HLP pla", "pla", cmd.Help("pla")),
        ("HLP 1 nim", "1", cmd.Help("nim")),
        ("BYE", "-", cmd.Bye()),
        ("BYE 9", "9", cmd.Bye()),
    ],
)
def test_commands(line, cmdid, command):
    assert parse(line) == (cmdid, command)


@pytest.mark.parametrize("line", ["OK u1", "ok", " OK u1 more", " \t "])
def test_acknowledgements_and_blank_lines_need_no_answer(line):
    assert parse(line) is None


@pytest.mark.parametrize(
    ("line", "cmdid", "code"),
    [
        ("XYZ 1", "1", "bad_command"),
        (b"MSG 1 . \xc3", "1", "bad_command"),
        (b"PNG \xc3", "-", "bad_command"),
        ("MSG 1 . " + "x" * 4089, "1", "too_long"),
        ("x" * 4097, "-", "too_long"),
        ("PNG " + "x" * 65, "-", "bad_argument"),
        (f"PLA {'é' * 33} . 5", "-", "bad_argument"),
        (f"CON {'x' * 65} ana", "-", "bad_argument"),
        ("CON", "-", "bad_name"),
        ("CON 1 ana maria", "1", "bad_name"),
        ("CON 1 _ana", "1", "bad_name"),
        ("CON ana token=short", "ana", "bad_argument"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_errors_echo_the_cmdid_where_one_can_be_read(line, cmdid, code):
    error = refusal(line)
    assert (error.cmdid, error.code) == (cmdid, code)


@pytest.mark.parametrize(
    "line",
    [
        *(f"LSG 1 {it}" for it in ("x", "x=1", "limit=0", "limit=1.5", "status=x", "after=x")),
        *(f"NEW 1 {it}" for it in ("a b", "clock=-1", "clock=nan", "grace=1e9", "private=maybe")),
        *(f"NEW 1 {it}" for it in ("clock=9999999", "a=1 A=2", "=1", 'a="open', 'a="\\ud800"')),
        *(f"PLA 1 . {it}" for it in ("key=k", "5 key=", "5 key=" + "k" * 65, "{", "[]", "{}")),
        'PLA 1 . {"pos1":{"x":"a"}}',
        'PLA 1 . {"pos1":{"x":99999999999999999999}}',
        'PLA 1 . {"play":"5","instanceID":"other"}',
        'PLA 1 . {"play":"5","reason":' + "[" * 16 + "]" * 16 + "}",
        "PLA 1 . " + "[" * 4000,
        "ACC 1 . extra",
        "OBS 1 . x=1",
        "MSG 1 . to= hello",
        "MOD 1 xml",
        "QUE 1 nim clock=5",
        "BOT 1 . depth=3",
        "QUE 1 nim match.for=bob",
        "NEW 1 nim clock.increment=3",
        "NEW 1 nim clock.periods=5",
        "NEW 1 nim clock.periods=0x30",
        "NEW 1 nim clock.bank=-1",
        "NEW 1 nim clock=5 clock.move=5",
        "NEW 1 nim match.seat=white",
        "NEW 1 nim match.for=",
        "NEW 1 nim match.chat=closed",
        "REM 1 . match.seat=other",
        "OFR 1 . peace",
        "HIS 1 . after=5",
    ],
    ids=lambda line: line[:40],
)
def test_bad_arguments(line):
    error = refusal(line)
    assert (error.cmdid, error.code) == ("1", "bad_argument")


def test_brackets_inside_a_json_string_are_not_depth():
    assert parse('PLA 1 . {"play":"' + "[" * 50 + '"}')[1].move == "[" * 50


def test_a_dot_needs_a_match():
    assert refusal("PLA 1 . 5", latest="").code == "no_such_match"


@pytest.mark.parametrize(
    "line",
    [
        *("ACC a7k2", f"ACC {M}", f"OBS {M} code=xy", "LEA .", "BGN .", "MSG . good game"),
        *("QUE", "QUE nim", "BOT .", "BOT . level=random", f"HIS {M}", "REM ."),
        *("NEW", "NEW nim", "NEW nim stones=3", "NEW clock=5", "LSG", "LSG status=open"),
        *("PLA . 5", "PLA . 2 2", f"PLA {M} 2 2", f"PLA {M} 5 key=k", "MOD board", "PNG", "STA"),
    ],
)
def test_a_forgotten_cmdid_is_shown_the_corrected_command(line):
    verb, *rest = line.split()
    corrected, error = " ".join([verb, "1", *rest]), refusal(line)
    assert error.code == "bad_argument"
    assert error.sentence.endswith(f"Try: {corrected}")
    assert parse(corrected)[0] == "1"


@pytest.mark.parametrize("line", ["ACC", "ACC 1", "PLA 2 5", "PLA x .", "MSG 1 .", "MOD 1"])
def test_another_missing_word_is_shown_the_form_and_no_wrong_guess(line):
    error = refusal(line)
    assert error.code == "bad_argument"
    assert error.sentence == f"Something is missing. The form is: {by_word(VERBS)[line[:3]].usage}"


words = st.sampled_from(
    f'1 . {M} nim key= key=k to= to=x token= code= clock=1 after= = a=" " {{ {{"play":1}}'.split()
)


@settings(max_examples=200)
@given(st.sampled_from(sorted(by_word(VERBS))), st.lists(words | st.text(max_size=4), max_size=5))
def test_any_line_is_a_command_or_a_protocol_error(verb, rest):
    try:
        cmdid, command = parse(" ".join([verb, *rest]))
    except ProtocolError as error:
        cmdid = error.cmdid
    else:
        assert isinstance(command, cmd.Command)
    assert cmdid and " " not in cmdid


@settings(max_examples=500)
@given(
    cmdid=st.from_regex(r"[a-z0-9_]{1,9}", fullmatch=True),
    match=st.sampled_from([M, "5", "a", "z" * 24, "z" * 25]),
    move=st.from_regex(r"[A-Za-z0-9_-]{1,66}|BYE|bye", fullmatch=True),
    key=st.from_regex(r"( key=[A-Za-z0-9_-]{1,66})?", fullmatch=True),
)
def test_the_short_way_for_moves_agrees_with_the_long_one(cmdid, match, move, key):
    def outcome(verb):
        try:
            return parse(f"{verb} {cmdid} {match} {move}{key}")
        except ProtocolError as error:
            return error.cmdid, error.code

    assert outcome("PLA") == outcome("pla")
