import os
import subprocess
import sys

ANSWER = "import sys, tictac.system.process as p; p.write_frame(sys.stdout.buffer, b'move')"


def test_a_child_whose_parent_has_died_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        ran = subprocess.run([sys.executable, "-c", ANSWER], stdout=pipe, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (0, b"")
