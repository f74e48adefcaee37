"""Every AWS operation, among `count` resources of each kind.

A file in actions/ is named SERVICE-VERSION, and each of its lines is an action and its parameters.
Indented lines go on with the one above. A line is sent once for each number {n}. {Name} is the
first element of that name that was answered for the number, such as {TargetGroupArn}.
A line that starts with ! is one that can only be refused.
"""

import functools
import re
from pathlib import Path

from bench.wire import request

ELEMENT = re.compile(r"<(\w+)>([^<]+)</")


def new_request(version, line, known):
    parameters = "&".join(line.format_map(known).split())
    return request("POST", "/", f"Version={version}&Action={parameters}")


def measure(meter, count):
    for path in sorted(Path(__file__).with_name("actions").iterdir()):
        lines = filter(None, re.sub(r"\n +", " ", path.read_text()).splitlines())
        of_service = functools.partial(new_request, path.stem.partition("-")[2])
        meter.reset()
        meter.time_steps(count, lines, of_service, ELEMENT.findall)
