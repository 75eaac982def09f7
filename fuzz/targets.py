"""What must hold for any bytes. `run.py` looks for exceptions; the tests replay its finds."""

import asyncio
import unicodedata
from collections.abc import Callable

import msgspec

from tictac.cluster import messages as msg
from tictac.cluster.frames import FrameStream
from tictac.cluster.link import decode
from tictac.commands.table import VERBS
from tictac.protocol import commands as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.lines import MAX_LINE, LineReader
from tictac.protocol.parser import Parser
from tictac.protocol.text import escape, to_word
from tictac.transport import proxy

MATCH = "p7gcsmdb2"
CALLER = msg.Caller("a", 1, "json", "id", "ana", 7)
TYPED = [
    "CON ana",
    f"CON 0 ana token={'a' * 32}",
    'NEW 1 scotland clock=1.5 grace=0 private=yes rounds="2 5"',
    f"ACC 2 {MATCH} code=abc seat=1",
    "OBS 3 . code=abc",
    "PLA 4 . 2 3 key=k",
    'PLA 5 . {"pos1":{"x":0,"y":1,"z":2},"pos2":{"x":1},"pieceID":"p","play":"\\u00e9","key":1}',
    "MSG 6 . to=bob hello there",
    "LSG 7 game=tictactoe status=open limit=5 after=1p7gcsmdb2",
    "WHO 8 limit=3 after=bob",
    "HIS 9 . limit=3 after=1.2",
    "BOT 10 . level=random",
    *("QUE 1 tictactoe", "MOD 1 board", "REM 1 .", "BGN 1 .", "LEA 1 .", "HLP 1 PLA", "BYE"),
]

_parser = Parser(VERBS, {"tictactoe", "scotland"})
_encode = msgspec.msgpack.encode


def lines(data: bytes) -> None:
    """A client's input. The first byte says how large its packets are."""
    size, stream = 1 + int.from_bytes(data[:1]), data[1:]
    reader = LineReader()
    read = [line for packet in _packets(stream, size) for line in reader.feed(packet)]
    assert read == LineReader().feed(stream), "the split changed the lines"
    for line in read:
        assert 0 < len(line) <= MAX_LINE + 1
        _check_line(line, logged_in=False)
        _check_line(line, logged_in=True)


def links(data: bytes) -> None:
    """Another node's input, as a stream of frames and as one frame."""
    frames = _frames([data])
    assert frames == _frames(_packets(data, 7)), "the split changed the frames"
    for frame in (data, *frames):
        if (messages := decode(frame)) is not None:
            # Bytes are compared, since a NaN is not equal to itself.
            again = _encode(messages)
            assert _encode(decode(again)) == again, "a message can't be passed on"


def headers(data: bytes) -> None:
    """A proxy's header is taken whole, and what follows it makes no difference."""
    try:
        found = proxy.parse(data)
    except ValueError:
        return
    if found is not None and found[0]:
        assert found[0] <= len(data)
        assert proxy.parse(data[: found[0]]) == found
        assert proxy.parse(data[: found[0] - 1]) is None


def seeds(target: str) -> list[bytes]:
    """Well-formed input to start from."""
    if target == "lines":
        putty = b"\xff\xfb\x1f\xff\xfa\x18\x00xterm\xff\xf0\xef\xbb\xbfCON anx\x7fa\r\x00"
        return [b"\x02" + putty, *(b"\xff" + line.encode() + b"\r\n" for line in TYPED)]
    if target == "headers":
        return [
            b"PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\nCON ana\n",
            b"PROXY TCP6 2001:db8::1 ::ffff:192.0.2.2 1 2\r\n",
            proxy.V2 + b"\x21\x11\x00\x0c" + bytes(12),
            proxy.V2 + b"\x21\x21\x00\x24" + bytes(36),
        ]
    frames = [_encode([message]) for message in _messages()]
    return [*frames, *(2 * (len(frame).to_bytes(4) + frame) for frame in frames)]


TARGETS: dict[str, Callable[[bytes], None]] = {"lines": lines, "links": links, "headers": headers}


def _check_line(line: bytes, logged_in: bool) -> None:
    try:
        parsed = _parser.parse(line, logged_in, MATCH)
    except ProtocolError as error:
        _check_text(escape(error.sentence))
        return
    if parsed is None:
        return
    command = parsed[1]
    call = msg.Call(CALLER, 1, command)
    assert decode(_encode([call])) == [call], "a client could break a link"
    if isinstance(command, cmd.Say):
        _check_text(to_word(command.text))
    if isinstance(command, cmd.Connect):
        _check_text(command.name)


def _check_text(text: str) -> None:
    """By Unicode's own tables, not by the list that the server goes by."""
    for character in text:
        assert unicodedata.category(character) not in ("Cc", "Cs", "Zl", "Zp")
        assert unicodedata.bidirectional(character) not in (
            *("LRE", "RLE", "LRO", "RLO", "PDF"),
            *("LRI", "RLI", "FSI", "PDI"),
        )


def _packets(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


class _Unplugged(asyncio.Transport):
    def abort(self) -> None:
        pass


def _frames(packets: list[bytes]) -> list[bytes]:
    frames: list[bytes] = []
    stream = FrameStream()
    stream.connection_made(_Unplugged())
    stream.hand_to(frames.append, lambda: None)
    for packet in packets:
        stream.data_received(packet)
    return frames


def _messages() -> list[msg.LinkMessage]:
    parsed = (_parser.parse(line.encode(), line[:3] != "CON", MATCH) for line in TYPED)
    calls = [msg.Call(CALLER, 1, found[1]) for found in parsed if found]
    page = msg.NodeMatches([msg.Listing(MATCH, "tictactoe", "waiting", True, 2, ["ana"])], 1)
    return [
        *calls,
        msg.Spawn(calls[0]),
        msg.SeatRequest("a", calls[0], MATCH),
        msg.CallReply(1, 2, "seq=1", match=MATCH, role=msg.Role.SEATED),
        msg.Update([1, 2], MATCH, "text", "seq=1", 1),
        msg.NodeReport("a", "up", placed={"b": 1}),
        msg.Members(["a@localhost:4370"]),
        msg.NameHolders("a", [msg.NameHolder("ana", "id", 1)]),
        msg.QueryRequest("a", 1, msg.NameClaim("ana", "id", 1, "a")),
        msg.QueryReply("a", 1, page),
    ]
