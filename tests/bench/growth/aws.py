"""Every AWS operation, among `count` resources of each kind.

actions/ has a file for each service, in which a line is an action and its parameters. Indented
lines go on with the one above. A line is sent once for each number {n}, and {Name} is an element
of an earlier answer for that number. In front of an action, ! says that it is refused, and
SERVICE: that it is another service's.
"""

import functools
import re
import urllib.parse
from pathlib import Path

from bench.wire import request
from support.key_pair import new_key_pair

VERSIONS = {
    "ec2": "2016-11-15",
    "elb": "2012-06-01",
    "elbv2": "2015-12-01",
    "iam": "2010-05-08",
    "sts": "2011-06-15",
}
ELEMENT = re.compile(r"<(\w+)>([^<]+)</")


def new_request(service, line, known):
    action, *parameters = line.format_map(known).split()
    other, _, action = action.rpartition(":")
    form = [f"Version={VERSIONS[other or service]}", f"Action={action}", *parameters]
    return request("POST", "/", "&".join(form))


def measure(meter, count):
    certificate, key = map(urllib.parse.quote, new_key_pair())
    for service in VERSIONS:
        text = (Path(__file__).with_name("actions") / f"{service}.txt").read_text()
        text = text.replace("{certificate}", certificate).replace("{key}", key)
        lines = filter(None, re.sub(r"\n +", " ", text).splitlines())
        meter.reset()
        meter.time_steps(count, lines, functools.partial(new_request, service), ELEMENT.findall)
