"""Every verb of every resource that discovery lists, among `count` objects of its kind."""

import json

from bench.common import MERGE_PATCH
from bench.growth.meter import FEW
from bench.growth.samples import DEFINITIONS, definition, sample
from bench.wire import request

MOST_CHANGED = 100
OTHER_PATHS = ["/apis", "/openapi/v3", "/version", "/healthz"]


def discover(meter):
    """Yields the apiVersion and path of each resource, the resource, and its subresources."""

    def get(path):
        return json.loads(meter.send(request("GET", path))[0].body)

    grouped = [group["preferredVersion"]["groupVersion"] for group in get("/apis")["groups"]]
    for version, root in [("v1", "/api/v1"), *((each, f"/apis/{each}") for each in grouped)]:
        resources = get(root)["resources"]
        for resource in resources:
            name, scope = resource["name"], "/namespaces/default" * resource["namespaced"]
            parts = [each for each in resources if each["name"].startswith(f"{name}/")]
            if "/" not in name:
                yield version, f"{root}{scope}/{name}", resource, parts


def change(kind, step):
    if kind == "Scale":
        return {"spec": {"replicas": len(step)}}
    return {"metadata": {"labels": {"step": step}}}


def order(kind, path):
    """What is posted to a subresource. An eviction is a dry run, so that the Pod stays."""
    bodies = {
        "Binding": {"target": {"name": "a"}},
        "Eviction": {"deleteOptions": {"dryRun": ["All"]}},
    }
    return {"metadata": {"name": path.split("/")[-2]}} | bodies.get(kind, {})


def time_object_verbs(meter, resource, paths):
    kind, verbs = resource["kind"], resource["verbs"]
    replies = meter.time(request("GET", each) for each in paths)
    if "update" in verbs:
        ((key, members),) = change(kind, "update").items()
        objects = [json.loads(each.body) for each in replies]
        edited = [each | {key: each[key] | members} for each in objects]
        meter.time(request("PUT", *each) for each in zip(paths, edited, strict=True))
    if "patch" in verbs:
        meter.time(request("PATCH", each, change(kind, "patch"), MERGE_PATCH) for each in paths)


def time_resource(meter, count, version, path, resource, parts):
    """Only a few objects are changed. A version is freed when it leaves the history of 1,000
    changes, so a run that changed them all would pay for that at the larger size alone."""
    kind, verbs = resource["kind"], resource["verbs"]

    def named(name):
        return {"apiVersion": version, "kind": kind} | sample(kind, name, version)

    objects = [named(f"x{n}") for n in range(min(count, MOST_CHANGED))]
    creates = [request("POST", path, each) for each in objects]
    if kind == "ComponentStatus":
        meter.time([request("GET", path)] * FEW)
        meter.time([request("GET", f"{path}/none")] * FEW, succeed=False)
        return
    if kind == "Binding":
        pods = path.replace("bindings", "pods")
        meter.send(*(request("POST", pods, sample("Pod", f"x{n}")) for n in range(len(objects))))
    if "get" not in verbs:
        meter.time(creates)
        return
    meter.send(*(request("POST", path, named(f"other{n}")) for n in range(count)))
    meter.time(creates)
    paths = [f"{path}/{each['metadata']['name']}" for each in objects]
    time_object_verbs(meter, resource, paths)
    meter.time([request("GET", path)] * FEW)
    for part in parts:
        part_paths = [f"{each}/{part['name'].split('/')[1]}" for each in paths]
        if part["verbs"] == ["create"]:
            meter.time(request("POST", each, order(part["kind"], each)) for each in part_paths)
        elif part["verbs"] == ["update"]:
            meter.time(request("PUT", *each) for each in zip(part_paths, objects, strict=True))
        else:
            time_object_verbs(meter, part, part_paths)
    meter.time(request("DELETE", f"{each}?gracePeriodSeconds=0") for each in paths)
    if "deletecollection" in verbs:
        for each in objects:
            each["metadata"]["labels"] = {"doomed": "yes"}
        meter.send(*(request("POST", path, each) for each in objects))
        meter.time([request("DELETE", f"{path}?labelSelector=doomed")], size=count)
    # Last, or the server's clearing up after them would count towards the next operation.
    with meter.streams([request("GET", f"{path}?watch=1")] * FEW, size=count):
        pass


def measure(meter, count):
    widgets = request("POST", DEFINITIONS, definition("widgets"))
    meter.send(widgets)
    for path in OTHER_PATHS:
        meter.time([request("GET", path)] * FEW)
    for found in list(discover(meter)):
        meter.reset()
        meter.send(widgets)
        time_resource(meter, count, *found)
