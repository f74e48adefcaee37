"""Times requests by the CPU time that the server spends on them."""

import contextlib
import ctypes
import json
import time
from typing import NamedTuple

from bench.common import serving
from bench.wire import Connection, request

# Of a request whose answer grows with the state, a few are enough.
FEW = 10


class Cost(NamedTuple):
    seconds: float
    size: float  # what the time may grow with: bytes sent and answered, unless a case says so


def control(method, path, body=""):
    return request(method, f"/_raceway/{path}", body)


def cpu_clock(process):
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0
    return clock.value


class Meter:
    def __init__(self, server, connection, costs):
        self.server, self.connection, self.costs = server, connection, costs
        self.clock = cpu_clock(server.process)
        self.last_seq = 0

    def send(self, *requests):
        return self.connection.must(requests)

    def now(self):
        """Asking first lets the server finish what it does after answering."""
        self.send(control("GET", "health"))
        return time.clock_gettime(self.clock)

    def last_operation(self):
        (journal,) = self.send(control("GET", f"journal?after={self.last_seq}"))
        line = json.loads(journal.body.splitlines()[-1])
        self.last_seq = line["seq"]
        return line["call"]

    def note(self, name, cost):
        """With no name, the journal gives the operation's, so that no request passes for another.
        Only the first cost under a name is kept."""
        self.costs.setdefault(name or self.last_operation(), cost)

    def time(self, requests, name=None, size=None, succeed=True):
        """Notes the cost of one request, and returns the replies."""
        requests = list(requests)
        began = self.now()
        replies = self.connection.must(requests, succeed)
        seconds = (self.now() - began) / len(requests)
        self.note(name, Cost(seconds, size or len(requests[-1]) + len(replies[-1].body)))
        return replies

    def time_steps(self, count, steps, new_request, find_facts):
        """Takes each step for `count` numbers n before the next. Its request is made from n and the
        facts in the answers for n: of each name, the first in the latest answer that has one.
        A step that starts with ! has to fail."""
        known = [{"n": n} for n in range(count)]
        for step in steps:
            requests = (new_request(step.lstrip("!"), each) for each in known)
            for each, reply in zip(known, self.time(requests, succeed=step[0] != "!"), strict=True):
                each.update(reversed(find_facts(reply.body.decode())))

    @contextlib.contextmanager
    def streams(self, requests, name=None, size=1):
        """Notes the cost of opening one, and keeps them open."""
        with contextlib.ExitStack() as stack:
            began = self.now()
            for each in requests:
                stack.enter_context(Connection(self.server.port)).must([each])
            self.note(name, Cost((self.now() - began) / len(requests), size))
            yield

    def reset(self):
        self.send(control("POST", "reset"))
        self.last_seq = 0


@contextlib.contextmanager
def metered(costs):
    """Yields the meter of a new server, which notes what it finds in `costs`."""
    with serving() as server, Connection(server.port) as connection:
        yield Meter(server, connection, costs)
