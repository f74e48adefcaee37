"""Every AWS operation, among `count` resources of each kind.

A file in actions/ is named SERVICE-VERSION, and each of its lines is an action and its parameters.
Indented lines go on with the one above. A line is sent once for each number {n}. {Name} is the
first element of that name that was answered for the number, such as {TargetGroupArn}.
A line that starts with ! is one that can only be refused.
"""

import re
from pathlib import Path

from bench.wire import request

ELEMENT = re.compile(r"<(\w+)>([^<]+)</")


def forms(path):
    """Yields a template for each action, and whether it succeeds."""
    version = path.stem.partition("-")[2]
    for line in filter(None, re.sub(r"\n +", " ", path.read_text()).splitlines()):
        yield f"Version={version}&Action=" + "&".join(line.lstrip("!").split()), line[0] != "!"


def measure(meter, count):
    for path in sorted(Path(__file__).with_name("actions").iterdir()):
        meter.reset()
        known = [{"n": n} for n in range(count)]
        for form, succeeds in forms(path):
            requests = (request("POST", "/", form.format_map(each)) for each in known)
            replies = meter.time(requests, succeed=succeeds)
            for each, reply in zip(known, replies, strict=True):
                for name, text in ELEMENT.findall(reply.body.decode()):
                    each.setdefault(name, text)
