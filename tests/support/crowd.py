"""Long runs, for the timeline to cope with. Run as a program, this is their client."""

import http.client
import json
import os
import sys
import urllib.parse

from support.awkward import elb
from support.raceway import ROOT, raceway

SCENARIO = """
faults:
  - {name: late, match: k8s.configmaps.create, probability: 0.5, lag: {from: "*.get", calls: 1}}
  - {name: busy, match: k8s.configmaps.get, times: always, probability: 0.02, reply: {status: 429}}
"""
PATH = "/api/v1/namespaces/default/configmaps"


def page_of(folder, scenario, client, *numbers):
    (folder / "crowd.yaml").write_text(scenario)
    command = [sys.executable, "-B", "-m", "support.crowd", client.__name__, *numbers]
    done = raceway(
        "run", folder / "crowd.yaml", "--report", folder, "--", *command, cwd=ROOT / "tests"
    )
    assert done.returncode == 0, done.stderr
    return folder / "timeline.html"


def crowd_page(folder, calls, objects):
    return page_of(folder, SCENARIO, make_calls, calls, objects)


def groups_page(folder, groups):
    return page_of(folder, "{}", make_groups, groups)


def make_groups(count):
    """Creates web-0 and so on, and then names them twenty at a time, in two different orders."""
    arns = [
        elb(200, "CreateTargetGroup", Name=f"web-{number}", TargetType="lambda")["TargetGroupArn"]
        for number in range(count)
    ]
    for order in (arns, sorted(arns)):
        for start in range(0, count, 20):
            batch = enumerate(order[start : start + 20], 1)
            elb(200, "DescribeTags", **{f"ResourceArns__{n}": arn for n, arn in batch})


def make_calls(calls, objects):
    """Creates each object, and then reads them in turn."""
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(os.environ["RACEWAY_URL"]).netloc)
    for number in range(calls):
        name = f"map-{number % objects}"
        if number < objects:
            body = json.dumps({"metadata": {"name": name}}).encode()
            connection.request("POST", PATH, body, {"Content-Type": "application/json"})
        else:
            connection.request("GET", f"{PATH}/{name}")
        connection.getresponse().read()


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(int, sys.argv[2:]))
