"""Raceway under each of the conditions that the targets name."""

import contextlib
import json

from bench.common import RBAC, binding, serving
from bench.targets import calls
from bench.targets.wrk import NUMBER, Load, numbered
from bench.wire import must, request

RULES = 100
OBJECTS = 100_000
BINDINGS = 10_000
PAGE = 100

# One rule in five is on each call that is measured, and is turned down only for its object.
RULE_KINDS = [
    {"match": "elbv2.DescribeTargetGroups", "reply": {"error": "Throttling"}},
    {"match": "osb.fetch_instance", "cut": "before"},
    {"match": "k8s.rolebindings.get", "reply": {"error": "TooManyRequests"}},
    {"match": "k8s.*.patch", "hold": "1s"},
    {"match": ["elbv2.Create*", "k8s.*.create"], "lag": {"calls": 1}},
]


def rules(count):
    return [RULE_KINDS[n % len(RULE_KINDS)] | {"object": f"other-{n}-*"} for n in range(count)]


def fill(server, count):
    must(server.port, *(request("POST", path, body) for path, body in calls.GRANTS.items()))
    for create in (calls.GROUP_CREATE, calls.INSTANCE_CREATE, calls.BINDING_CREATE):
        must(server.port, *numbered(create, count))


@contextlib.contextmanager
def filled(count, faults=(), **settings):
    with serving(k8s={"users": [calls.USER]} | settings, faults=faults) as server:
        fill(server, count)
        yield server


def tls_url(server):
    return server.env["RACEWAY_HTTPS_URL"]


def single_object_loads(server, count, condition=""):
    return {
        f"ELB read{condition}": Load(server.url, calls.GROUP_READ, count),
        f"Broker read{condition}": Load(server.url, calls.INSTANCE_READ, count),
        f"RBAC read{condition}": Load(tls_url(server), calls.BINDING_READ, count),
        f"RBAC patch{condition}": Load(tls_url(server), calls.BINDING_PATCH, count),
    }


def create_loads(server):
    def reset():
        server.control("POST", "reset")
        fill(server, calls.USUAL_OBJECTS)

    return {
        "ELB create": Load(server.url, calls.GROUP_CREATE, prepare=reset),
        "RBAC create": Load(tls_url(server), calls.BINDING_CREATE, prepare=reset),
    }


def deployment_loads(server, listed):
    """The real server runs no controllers either, so neither makes Pods."""

    def reset():
        server.control("POST", "reset")
        fill(server, 0)
        must(server.port, *numbered(calls.LISTED_CREATE, listed))

    return {
        "list": Load(tls_url(server), calls.DEPLOYMENT_LIST, prepare=reset, connections=1),
        "Deployment create": Load(tls_url(server), calls.DEPLOYMENT_CREATE, prepare=reset),
    }


def authorizer_loads(server, count):
    """Half of the bindings are cluster-wide, and half are in the caller's namespace."""
    other = binding(f"other-{NUMBER}", f"other-{NUMBER}")
    for path in (f"{RBAC}/clusterrolebindings", calls.BINDINGS):
        must(server.port, *numbered(request("POST", path, other), count // 2))
    load = Load(tls_url(server), calls.BINDING_READ, calls.USUAL_OBJECTS)
    return {"RBAC read, many bindings": load}


def page_loads(server, count):
    """A continue token lasts for 1,000 writes, so only a server that gets none will do."""
    path = f"{calls.BINDINGS}?limit="
    (most,) = must(server.port, request("GET", f"{path}{count - PAGE - 1}"))
    token = json.loads(most.body)["metadata"]["continue"]
    return {
        "first page": Load(server.url, request("GET", f"{path}{PAGE}")),
        "deep page": Load(server.url, request("GET", f"{path}{PAGE}&continue={token}")),
    }


@contextlib.contextmanager
def raceway(shrink=1):
    """Yields the loads by name. They are on several servers, of which one is busy at a time."""
    usual, objects = calls.USUAL_OBJECTS, OBJECTS // shrink
    with contextlib.ExitStack() as stack:

        def start(*how):
            return stack.enter_context(filled(*how))

        crowded = start(objects)
        loads = (
            single_object_loads(start(usual), usual)
            | single_object_loads(start(usual, rules(RULES)), usual, ", many rules")
            | single_object_loads(crowded, usual, ", many objects")
            | single_object_loads(crowded, objects, ", all objects")
            | authorizer_loads(start(usual), BINDINGS // shrink)
        )
        by_call = sorted(loads.items(), key=lambda named: named[0].split(",")[0])
        yield dict(by_call) | {"ELB create": create_loads(start(usual))["ELB create"]}


@contextlib.contextmanager
def kubernetes(shrink=1):
    """Yields the loads that the real server has too, under the same names."""
    usual = calls.USUAL_OBJECTS
    with filled(usual) as reads, filled(usual) as creates, filled(0, controllers=False) as apps:
        single = single_object_loads(reads, usual)
        yield {
            "read": single["RBAC read"],
            **deployment_loads(apps, calls.LISTED // shrink),
            "create": create_loads(creates)["RBAC create"],
            "patch": single["RBAC patch"],
        }


@contextlib.contextmanager
def pages(shrink=1):
    with filled(0) as server:
        must(server.port, *numbered(calls.BINDING_CREATE, OBJECTS // shrink))
        yield page_loads(server, OBJECTS // shrink)
