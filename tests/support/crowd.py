"""A long run, for the timeline to cope with. Run as a program, this is its client."""

import http.client
import json
import os
import sys
import urllib.parse

from support.raceway import ROOT, raceway

SCENARIO = """
faults:
  - {name: late, match: k8s.configmaps.create, probability: 0.5, lag: {from: "*.get", calls: 1}}
  - {name: busy, match: k8s.configmaps.get, times: always, probability: 0.02, reply: {status: 429}}
"""
PATH = "/api/v1/namespaces/default/configmaps"


def crowd_page(folder, calls, objects):
    (folder / "crowd.yaml").write_text(SCENARIO)
    client = [sys.executable, "-B", "-m", "support.crowd", calls, objects]
    done = raceway(
        "run", folder / "crowd.yaml", "--report", folder, "--", *client, cwd=ROOT / "tests"
    )
    assert done.returncode == 0, done.stderr
    return folder / "timeline.html"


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
    make_calls(*map(int, sys.argv[1:]))
