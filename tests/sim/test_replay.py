import os
import subprocess
import sys


def trace(tmp_path, hash_seed, *flags):
    """Each run has a process of its own, since the order of a set of strings differs by process."""
    file = tmp_path / "trace"
    ran = subprocess.run(
        [sys.executable, "-m", "sim", "--faults", "40", "--trace", file, *flags],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
    return file.read_bytes()


def test_a_seed_writes_the_same_trace_in_any_process_and_after_any_other_run(tmp_path):
    traces = [trace(tmp_path, 1, "--seed", str(seed)) for seed in (1, 2)]
    assert {b"a store each" in it for it in traces} == {True, False}
    assert all(b"FAULT" in it and b"stateChanged" in it for it in traces)
    assert trace(tmp_path, 2, "--seed", "1") == traces[0]
    assert trace(tmp_path, 3, "--seed", "1", "--seeds", "2") == traces[1]


def test_a_seed_with_tournaments_does_too(tmp_path):
    flags = "--people", "tournaments", "--seed", "6", "--faults", "10"
    first = trace(tmp_path, 1, *flags)
    assert b"paired" in first and trace(tmp_path, 2, *flags) == first
