"""Whatever is shared between connections, each client inflates exactly its own lines."""

import random
import zlib

import pytest

from tictac.web import compression
from tictac.web.compression import CompressorPool, StateCompressor


class Reader:
    def __init__(self, pool, bits=15, remembers=True, updates=0):
        self.compressor = StateCompressor(pool, bits, remembers)
        self.bits, self.remembers, self.updates = bits, remembers, updates
        self.inflater = zlib.decompressobj(-bits)

    def send(self, state):
        self.updates += 1
        line = b"UPD u%d %s" % (self.updates, state)
        packed = self.compressor.compress(line)
        if not self.remembers:
            self.inflater = zlib.decompressobj(-self.bits)
        assert self.inflater.decompress(packed + b"\0\0\xff\xff") == line
        return len(packed)


def states(draw, size):
    """Each is like the last, and has words such as those that start a line."""
    words = [b"UPD u%d " % draw.randrange(120) + draw.randbytes(4).hex().encode()] * 2
    words += [draw.randbytes(8).hex().encode() for _ in range(size // 16)]
    while True:
        words[draw.randrange(1, len(words))] = draw.randbytes(8).hex().encode()
        yield b"".join(words)


@pytest.mark.parametrize("seed", range(8))
def test_any_mixture_of_clients_and_matches(seed):
    draw, pool = random.Random(seed), CompressorPool(3)
    matches = [states(draw, size) for size in (20, 300, 3000, 40_000)]
    readers = [
        Reader(pool, draw.choice([9, 15, 15]), draw.random() < 0.8, draw.choice([0, 5, 90]))
        for _ in range(8)
    ]
    sent = []
    for _ in range(60):
        sent.append(
            draw.choice(sent) if sent and draw.random() < 0.2 else next(draw.choice(matches))
        )
        for reader in draw.sample(readers, draw.choice([1, 4, 8])):
            reader.send(sent[-1])


def test_observers_share_the_work_and_still_gain_from_the_last_state(monkeypatch):
    pool, match = CompressorPool(500), states(random.Random(1), 10_000)
    readers, made = [Reader(pool) for _ in range(50)], []
    original = zlib.compressobj
    monkeypatch.setattr(
        compression.zlib, "compressobj", lambda *a, **k: made.append(1) or original(*a, **k)
    )
    for _ in range(5):
        state = next(match)
        sizes = [it.send(state) for it in readers]
    assert (len(made), len(pool)) == (1 + 5, 1)
    assert max(sizes) < len(state) / 10
