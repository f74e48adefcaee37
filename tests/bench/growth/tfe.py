"""Every operation of Terraform Enterprise, among `count` workspaces with a run each."""

import json
import re

from bench.growth.meter import control
from bench.wire import request

ID = re.compile(r'"id":"(ws|cv|run)-(\w+)"')
URL = re.compile(r'"(upload|log)[-a-z]*-url":"http://[^/]+(.*?)"')
TOKEN = {"Authorization": "Bearer raceway"}
API = "/api/v2/"

STEPS = [
    "GET /.well-known/terraform.json",
    "GET ping",
    "GET organizations/acme/entitlement-set",
    "GET organizations/acme/workspaces/w{n}",
    "!GET workspaces/ws-{ws}/current-state-version",
    "POST workspaces/ws-{ws}/configuration-versions",
    "PUT {upload}",
    "GET configuration-versions/cv-{cv}",
    "POST runs",
    "GET runs/run-{run}",
    "GET runs/run-{run}/run-events",
    "GET plans/plan-{run}",
    "GET {log}",
    "GET cost-estimates/ce-{run}",
    "GET policy-checks/polchk-{run}",
    "GET policy-checks/polchk-{run}/output",
    "POST runs/run-{run}/actions/cancel",
]
# Or a run would be over before it could be cancelled.
SLOW_RUNS = {"match": "tfe.runs.create", "times": "always", "settle": "1h"}


def new_request(step, known):
    method, path = step.format_map(known).split()
    workspace = {"data": {"type": "workspaces", "id": f"ws-{known.get('ws')}"}}
    body = json.dumps({"data": {"relationships": {"workspace": workspace}}}) * (method != "GET")
    return request(method, path if path[0] == "/" else API + path, body, TOKEN)


def measure(meter, count):
    meter.send(control("POST", "faults", SLOW_RUNS))
    meter.time_steps(count, STEPS, new_request, lambda text: ID.findall(text) + URL.findall(text))
