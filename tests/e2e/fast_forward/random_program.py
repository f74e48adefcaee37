"""Usage: random_program.py SEED SECONDS. Runs a random program, and prints its events.

Time is cut into steps of SECONDS. In each step one timer ends, and may start a chain of messages,
threads and processes. So the events have one order, and they are numbered in it.
"""

import os
import random
import select
import socket
import sys
import threading
import time

from ways import ONE_AT_A_TIME, WAYS

STEPS = 16
chance, step_seconds = random.Random(int(sys.argv[1])), float(sys.argv[2])


class Actor:
    """A thread, or the first thread of a process."""

    def __init__(self, step, is_process):
        self.actions, self.children = [], []
        self.step, self.is_process = step, is_process

    def add(self, function, *arguments):
        self.actions.append((function, arguments))

    def run(self):
        for function, arguments in self.actions:
            function(*arguments)
        for join in self.children:
            join()

    def start(self, child):
        if not child.is_process:
            thread = threading.Thread(target=child.run)
            thread.start()
            self.children.append(thread.join)
        elif pid := os.fork():
            self.children.append(lambda: os.waitpid(pid, 0))
        else:
            child.run()
            os._exit(0)


def connection():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        sender = socket.create_connection(listener.getsockname())
        return listener.accept()[0].detach(), sender.detach()


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


def receive(descriptor, timeout):
    if timeout is None or select.select([descriptor], [], [], timeout)[0]:
        os.read(descriptor, 1)


def wait(way, seconds):
    """As every language's runtime does, it waits again after EINTR."""
    until = time.monotonic() + seconds
    while "EINTR" in str(WAYS[way](max(until - time.monotonic(), 0))):
        pass


def work():
    until = time.thread_time() + 0.003
    while time.thread_time() < until:
        pass


def plan():
    actors, events = [Actor(0, True)], 0

    def log(actor, step):
        nonlocal events
        events += 1
        actor.step = step
        if chance.random() < 0.2:
            actor.add(work)
        actor.add(os.write, 1, b"%d\n" % events)

    for step in range(1, STEPS + 1):
        actor = chance.choice(actors)
        ways = [name for name in WAYS if actor.is_process or name not in ONE_AT_A_TIME]
        actor.add(wait, chance.choice(ways), (step - actor.step) * step_seconds)
        log(actor, step)
        while chance.random() < 0.55:
            other = chance.choice([*actors, None, None])
            if other is None:
                other = Actor(step, chance.random() < 0.4)
                actor.add(actor.start, other)
                actors.append(other)
            elif other is not actor:
                reader, writer = chance.choice([os.pipe, socket_pair, connection])()
                actor.add(os.write, writer, b"x")
                too_late = (step - other.step + 1) * step_seconds
                other.add(receive, reader, chance.choice([None, too_late]))
            log(actor := other, step)
    return actors[0]


plan().run()
