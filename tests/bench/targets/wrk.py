"""Request rates, with the server on one core and wrk on another."""

import contextlib
import itertools
import math
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bench.common import progress

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]
SCRIPT = Path(__file__).with_name("numbered.lua")

# Marks in a request, as wide as the numbers that replace them. NUMBER cycles; SERIAL counts on.
NUMBER, SERIAL = "#########", "@@@@@@@@@"
FIRST = 100_000_000
MOST_REQUESTS = 2_000_000  # of one run
unused = itertools.count(2 * FIRST, MOST_REQUESTS)


def filled_in(request, number, serial):
    return request.replace(NUMBER.encode(), b"%d" % number).replace(SERIAL.encode(), b"%d" % serial)


def numbered(request, count):
    """A copy for each number of the cycle, which stands for both marks."""
    return (filled_in(request, n, n) for n in range(FIRST, FIRST + count))


class Load(NamedTuple):
    url: str
    request: bytes | None = None  # None is wrk's own GET, which costs wrk the least
    count: int = 1  # of the numbers to cycle through
    prepare: Callable = lambda: None  # runs before each run
    connections: int = 16


@contextlib.contextmanager
def on_server_core(core=SERVER_CORE):
    """Whatever is started inside stays on that core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def rate(load, seconds):
    """Requests a second. An error status or a broken connection voids it, which gives NaN."""
    load.prepare()
    command = ["taskset", "-c", CLIENT_CORE, "wrk", "-t1", f"-c{load.connections}"]
    command += [f"-d{seconds}s", "--timeout", "60s", load.url]
    if load.request is not None:
        command += ["-s", SCRIPT, "--", load.request.hex(), FIRST, load.count, next(unused)]
    output = subprocess.check_output([str(word) for word in command], text=True)
    found = float(re.search(r"Requests/sec:\s+(\S+)", output)[1])
    if found > 0 and not re.search("Non-2xx|Socket errors", output):
        return found
    progress(f"Void: {load.request}\n{output}")
    return math.nan
