"""A client that speaks raw lines, as somebody on telnet would."""

import itertools
import json
import re
import socket
import time
from dataclasses import dataclass

PATIENCE = 20
_field = re.compile(r'(?:^| )([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)')


def eventually(condition, patience=PATIENCE):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


@dataclass
class Line:
    """A line from the server. Indexing gives a field, or in JSON mode a key."""

    text: str

    @property
    def words(self):
        return self.text.split(" ")

    @property
    def kind(self):
        return self.words[0]

    @property
    def match(self):
        return self.words[2]

    @property
    def code(self):
        """The error code, or `OK`."""
        return self.words[2] if self.kind == "ERROR" else self.kind

    @property
    def fields(self):
        if found := re.match(r"\S+ \S+ (?:\S+ )??(\{.*)", self.text):
            return json.loads(found[1])
        pairs = _field.findall(self.text)
        return {key: json.loads(value) if value[:1] == '"' else value for key, value in pairs}

    def __getitem__(self, key):
        return self.fields[key]


class Player:
    """Updates that arrive while it waits for a reply are kept, in order, for `update`."""

    def __init__(self, port, host="127.0.0.1", source=None):
        self.socket = socket.create_connection((host, port), PATIENCE, source and (source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.updates = []
        self.heard = []
        self._file = self.socket.makefile("rb")
        self._ids = itertools.count(1)

    def log_in(self, name, token=None):
        reply = self.say(f"CON {name}" + (f" token={token}" if token else ""))
        assert reply.kind == "OK", reply
        self.name, self.id, self.token = name, reply["id"], reply["token"]
        return self

    def send(self, data):
        self.socket.sendall(data if isinstance(data, bytes) else data.encode() + b"\r\n")

    def read(self):
        """The next line, or None once the server has closed."""
        raw = self._file.readline()
        if not raw:
            return None
        assert raw.endswith(b"\r\n"), raw
        self.heard.append(Line(raw[:-2].decode()))
        return self.heard[-1]

    def reply(self):
        while (line := self.read()) is not None:
            if line.kind == "UPD":
                self.updates.append(line)
            elif line.kind != "#":
                return line
        raise ConnectionError("the server closed the connection")

    def say(self, line):
        """Send a line as it is, and return its reply."""
        self.send(line)
        return self.reply()

    def ask(self, verb, *words):
        """Send a command with a fresh cmdid, and return its reply."""
        return self.say(" ".join(map(str, [verb, next(self._ids), *words])))

    def ok(self, verb, *words):
        reply = self.ask(verb, *words)
        assert reply.kind == "OK", reply
        return reply

    def update(self, event=None, **fields):
        """The next update of that kind with those fields. Earlier ones are dropped."""
        wanted = {"event": event, **fields} if event else fields
        while True:
            line = self.updates.pop(0) if self.updates else self.read()
            assert line is not None, f"the connection closed before an update with {wanted}"
            if line.kind == "UPD" and wanted.items() <= line.fields.items():
                return line

    def close(self):
        self._file.close()
        self.socket.close()
