"""Every operation of the broker, among `count` instances with a binding each."""

from bench.common import INSTANCE, PLAN, broker

QUERY = "?" + "&".join(f"{name}={value}" for name, value in PLAN.items())
BINDING = "/service_bindings/b{n}"

STEPS = [
    ("PUT", "", INSTANCE),
    ("GET", "", ""),
    ("PATCH", "", PLAN | {"parameters": {"size": 2}}),
    ("GET", "/last_operation", ""),
    ("PUT", BINDING, PLAN),
    ("GET", BINDING, ""),
    ("GET", f"{BINDING}/last_operation", ""),
    ("DELETE", BINDING + QUERY, ""),
    ("DELETE", QUERY, ""),
]


def measure(meter, count):
    meter.time([broker("GET", "catalog")] * count)
    for method, rest, body in STEPS:
        path = "service_instances/i{n}" + rest
        meter.time(broker(method, path.format(n=n), body) for n in range(count))
