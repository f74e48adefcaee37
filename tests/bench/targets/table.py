"""The targets, and how the measured figures compare with them."""

import math
from typing import NamedTuple

from bench.common import table
from bench.targets.calls import LISTED
from bench.targets.ours import BINDINGS, OBJECTS, PAGE, RULES


class Target(NamedTuple):
    label: str
    figure: str
    against: str | None  # None holds the figure itself to the bound
    least: float | None = None
    most: float | None = None
    unit: str = "/s"


READ_PEERS = [("nginx", "nginx", 0.9), ("WireMock", "WireMock", 4), ("moto", "moto read", 100)]
CALLS = ["ELB read", "Broker read", "RBAC read", "RBAC patch"]
CONDITIONS = [
    ("many rules", f"with {RULES} rules", 0.8),
    ("many objects", f"with {OBJECTS:,} objects", 0.8),
    ("all objects", f"spread over all {OBJECTS:,}", None),
]
FAST_FORWARDED = [
    ("`alb.tf`, apply and destroy", "apply and destroy", 8),
    ("`alb.tf`, until its 10-minute timeout", "Terraform's timeout", 100),
    ("Helm `--wait`, until it times out", "Helm's timeout", 500),
    ("A boto3 waiter, until it times out", "boto3's timeout", 500),
    ("An idle client with a 250 ms ticker", "ticker", 500),
    ("An idle kube-controller-manager", "controller manager", 20),
]

TARGETS = [
    *(
        Target(f"{call} : {peer}", call, figure, least)
        for call in CALLS[:2]
        for peer, figure, least in READ_PEERS
    ),
    Target("ELB create : moto", "ELB create", "moto create", 60),
    Target("Read through `--upstream` : moto itself", "forwarded moto read", "moto read", 0.95),
    Target("The same on moto's core : moto itself", "forwarded moto read, one core", "moto read"),
    Target("nginx as a proxy on moto's core : moto itself", "nginx before moto", "moto read"),
    Target("Forwarding a constant : nginx as a proxy", "forwarded constant", "nginx proxy", 0.5),
    Target("RBAC read : kube-apiserver", "read", "kube-apiserver read", 25),
    Target("RBAC create : kube-apiserver", "create", "kube-apiserver create", 20),
    Target(
        "Deployment create in protobuf : kube-apiserver",
        "Deployment create",
        "kube-apiserver Deployment create",
        15,
    ),
    Target(
        f"List of {LISTED:,} Deployments in protobuf : kube-apiserver",
        "list",
        "kube-apiserver list",
        5,
    ),
    Target("RBAC patch : kube-apiserver", "patch", "kube-apiserver patch"),
    Target("`check-broker` on a synchronous plan", "check-broker", None, most=1000, unit=" ms"),
    Target("Start to first answer : nginx", "start", "nginx start", most=2, unit=" ms"),
    Target("`raceway run -- true` : nginx's start", "run", "nginx start", most=4, unit=" ms"),
    Target(
        "`terraform apply` : the same with `--unguarded`",
        "guarded apply",
        "unguarded apply",
        most=1.05,
        unit=" s",
    ),
    *(
        Target(
            f"{label} : `--fast-forward`", f"{work}, real time", f"{work}, fast", least, unit=" s"
        )
        for label, work, least in FAST_FORWARDED
    ),
    Target(
        "CPU time of apply and destroy, `--fast-forward` : real time",
        "CPU, fast",
        "CPU, real time",
        most=1.15,
        unit=" s",
    ),
    Target(
        "The real envtest programs' start : those of `raceway envtest`",
        "real envtest start",
        "envtest start",
        100,
        unit=" ms",
    ),
    Target("Idle memory", "idle memory", None, most=12, unit=" MiB"),
    *(
        Target(f"{call} {words} : usual", f"{call}, {condition}", call, least)
        for condition, words, least in CONDITIONS
        for call in CALLS
    ),
    Target(
        f"RBAC read with {BINDINGS:,} bindings : usual",
        "RBAC read, many bindings",
        "RBAC read",
        0.8,
    ),
    Target(f"Page of {PAGE} at depth {OBJECTS:,} : first page", "deep page", "first page", 0.8),
]


def short(number):
    """Three significant digits at most."""
    return f"{float(f'{number:.3g}'):,g}" if number >= 1 else f"{number:.2f}"


def row(target, figures):
    figure = figures[target.figure]
    value = figure / figures[target.against] if target.against else figure
    unit = "x" if target.against else target.unit
    if target.least is not None:
        bound, met = f"≥ {target.least}{unit}", value >= target.least
    elif target.most is not None:
        bound, met = f"≤ {target.most}{unit}", value <= target.most
    else:
        bound, met = "", None
    if math.isnan(value):
        return [target.label, "", "", bound, "**void**"]
    outcome = {True: "met", False: "**missed**", None: ""}[met]
    raw = short(figure) + target.unit if target.against else ""
    return [target.label, raw, short(value) + unit, bound, outcome]


def render(figures):
    heads = ["Measure", "A", "Result", "Target", ""]
    return table(heads, [row(target, figures) for target in TARGETS])
