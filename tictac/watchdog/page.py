"""What a node and its monitor share: the layout of their page of memory, and the settings."""

import struct

import msgspec

RUN = struct.Struct("Q24s64s")
"""The start of the page, which the node writes: the run's number, its match and its game."""
SIZE = RUN.size + 24

# The page as 8-byte words. Each of these holds the number of a run, or 0.
RUNNING = 0
"""The run that is under way."""
OVERDUE = RUN.size // 8
"""The latest run that the monitor has asked the node to interrupt."""
RECORDED = OVERDUE + 1
"""The latest run for which the monitor has recorded a failure."""
INTERRUPTED = OVERDUE + 2
"""The latest run that the node has interrupted."""

HUNG = "its rules could not be interrupted"


class MonitorConfig(msgspec.Struct, frozen=True):
    """What the monitor is told as it starts. `page` and `stacks` are file descriptors.

    The node's fault handler writes to `stacks`: on SIGUSR2, and when native code crashes.
    """

    limit: float
    page: int
    stacks: int
    node: str
    store: str
    data: str
    log_format: str
