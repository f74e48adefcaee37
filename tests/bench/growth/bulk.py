"""What costs more the larger it is: big requests, fan-out, cascades, scenarios and reports.

Each case is given a size, and its time may grow as that does. {size} in a name is the usual one.
"""

import json
import re
import resource
import subprocess

from bench.common import RBAC, binding, new_folder
from bench.growth.meter import FEW, Cost, control
from bench.growth.samples import CONTAINER, DEFINITIONS, definition, sample
from bench.wire import request
from support.calls import create_group
from support.raceway import RACEWAY

NAMESPACES = "/api/v1/namespaces"
MAPS = f"{NAMESPACES}/default/configmaps"
DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"


def new_maps(count, path=MAPS, **metadata):
    return [
        request("POST", path, {"metadata": {"name": f"m{n}"} | metadata, "data": {"k": "v"}})
        for n in range(count)
    ]


def patch(path, form, body):
    return request(
        "PATCH", f"{path}?fieldManager=bench", body, {"Content-Type": f"application/{form}"}
    )


def large_maps(meter, size):
    def keys(value):
        return {"data": {f"k{n}": value for n in range(size)}}

    whole = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "big"}}
    steps = [{"op": "replace", "path": f"/data/k{n}", "value": "c"} for n in range(size)]
    for name, each in {
        "Create of {size} keys": request("POST", MAPS, whole | keys("a")),
        "Merge patch of {size} keys": patch(f"{MAPS}/big", "merge-patch+json", keys("b")),
        "JSON patch of {size} steps": patch(f"{MAPS}/big", "json-patch+json", steps),
        "Apply of {size} keys": patch(f"{MAPS}/big", "apply-patch+yaml", whole | keys("c")),
    }.items():
        meter.time([each], name, size)


def large_lists(meter, size):
    def variables(value):
        env = [{"name": f"V{n}", "value": value} for n in range(size)]
        return {"spec": {"template": {"spec": {"containers": [CONTAINER | {"env": env}]}}}}

    whole = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "big"}}
    path = f"{DEPLOYMENTS}/big"
    meter.send(request("POST", DEPLOYMENTS, sample("Deployment", "big")))
    meter.send(patch(path, "strategic-merge-patch+json", variables("a")))
    for name, form, body in [
        ("Strategic patch of {size} items", "strategic-merge-patch+json", variables("b")),
        ("Apply of {size} items", "apply-patch+yaml", whole | variables("b")),
    ]:
        meter.time([patch(path, form, body)], name, size)


def many_targets(meter, size):
    (group,) = meter.send(request("POST", "/", create_group("g") + "&TargetType=ip"))
    arn = re.search(r"<TargetGroupArn>(.*?)<", group.body.decode())[1]
    ids = "".join(f"&Targets.member.{n + 1}.Id=10.0.{n // 250}.{n % 250 + 1}" for n in range(size))
    for action in ("RegisterTargets", "DescribeTargetHealth", "DeregisterTargets"):
        form = f"Action={action}&Version=2015-12-01&TargetGroupArn={arn}{ids}"
        meter.time([request("POST", "/", form)], f"`{action}` of {{size}}", size)


def fan_out(meter, size):
    watches = [request("GET", f"{MAPS}?watch=1")] * size
    with meter.streams(watches, "Opening one of {size} watches"):
        for each in new_maps(FEW):
            meter.time([each], "Create that {size} watches see", size)


def cascades(meter, size):
    meter.send(*new_maps(size))
    meter.time([request("DELETE", MAPS)], "Delete of a collection of {size}", size)

    meter.send(request("POST", NAMESPACES, sample("Namespace", "full")))
    meter.send(*new_maps(size, f"{NAMESPACES}/full/configmaps"))
    meter.time([request("DELETE", f"{NAMESPACES}/full")], "Delete of a namespace of {size}", size)

    (created,) = meter.send(request("POST", MAPS, sample("ConfigMap", "owner")))
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "blockOwnerDeletion": True}
    owner["uid"] = json.loads(created.body)["metadata"]["uid"]
    meter.send(*new_maps(size, ownerReferences=[owner]))
    delete = request("DELETE", f"{MAPS}/owner?propagationPolicy=Foreground")
    meter.time([delete], "Delete of the owner of {size}", size)


def aggregation(meter, size):
    """Each of these rewrites `view`, `edit` and `admin`, which hold all the rules."""

    def create(n):
        labels = {"rbac.authorization.k8s.io/aggregate-to-view": "true"}
        rule = {"apiGroups": ["example.com"], "resources": [f"r{n}"], "verbs": ["get"]}
        role = {"metadata": {"name": f"r{n}", "labels": labels}, "rules": [rule]}
        return request("POST", f"{RBAC}/clusterroles", role)

    meter.send(*map(create, range(size)))
    meter.time(map(create, range(size, size + FEW)), "One more of {size} aggregated roles", size)


def discovery(meter, size):
    meter.send(*(request("POST", DEFINITIONS, definition(f"x{n}")) for n in range(size)))
    for path in ("/apis/example.com/v1", "/openapi/v2"):
        meter.time([request("GET", path)], f"`{path}` with {{size}} CRDs", size)


def given(size):
    steps = (binding(f"b{n}", f"user-{n}") for n in range(size))
    return {"given": [{"call": "k8s.rolebindings.create", "with": each} for each in steps]}


def scenarios(meter, size):
    rules = [{"match": "osb.bind", "object": f"i{n}/*", "cut": "after"} for n in range(size)]
    expected = [{"match": "osb.bind", "object": f"i{n}/*"} for n in range(size)]
    for name, scenario in {
        "Scenario of {size} rules": {"faults": rules},
        "Scenario of {size} expectations": {"expect": expected},
        "Scenario of {size} `given` calls": given(size),
    }.items():
        meter.time([control("PUT", "scenario", scenario)], name, size)
    meter.send(control("PUT", "scenario", {}))


def records(meter, size):
    meter.send(*new_maps(size))
    for path in ("journal", "state", "verdict"):
        meter.time([control("GET", path)], f"`GET {path}` after {{size}} creates", size)
    meter.time([control("POST", "reset")], "`reset` after {size} creates", size)


def report(meter, size):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with new_folder() as folder:
        (folder / "given.json").write_text(json.dumps(given(size)))
        command = [RACEWAY, "run", "given.json", "--report", "report", "--", "true"]
        began = spent()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        meter.note("`run --report` with {size} calls", Cost(spent() - began, size))


USUAL_SIZES = {
    large_maps: 500,
    large_lists: 500,
    many_targets: 100,
    fan_out: 50,
    cascades: 2000,
    aggregation: 100,
    discovery: 50,
    scenarios: 100,
    records: 3000,
    report: 500,
}
