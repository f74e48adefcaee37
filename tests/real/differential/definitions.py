"""Asks both servers about the CRDs in definitions.yaml, and about the formats of strings."""

from pathlib import Path

import yaml
from real.differential.client import wait_for

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
PARTS = yaml.load((Path(__file__).parent / "definitions.yaml").read_text(), yaml.CSafeLoader)
ARGUMENTS = {"properties": "spec_schema", "roots": "root", "versions": "version", "specs": "spec"}


def definition(group, spec_schema=None, root=None, version=None, spec=None):
    """A CRD of the kind Sample. The last three arguments are members that replace its own."""
    properties = {"spec": {"type": "object"} if spec_schema is None else spec_schema}
    schema = {"type": "object", "properties": properties} | (root or {})
    only = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    whole = {
        "group": group,
        "scope": "Cluster",
        "names": {"plural": "samples", "kind": "Sample"},
        "versions": [only | (version or {})],
    } | (spec or {})
    return {"metadata": {"name": f"samples.{whole['group']}"}, "spec": whole}


def causes_of(reply):
    assert reply["status"] in (201, 422), reply
    return reply["body"]["details"]["causes"] if reply["status"] == 422 else []


def try_definition(client, **parts):
    return client.send("POST", f"{CRDS}?dryRun=All", definition("tried.example.com", **parts))


def try_value(client, group, schema, value):
    """Defines a kind whose spec has this schema, and returns the causes against the value."""
    client.must("POST", CRDS, definition(group, schema))
    path = f"/apis/{group}/v1/samples"
    wait_for(lambda: client.send("GET", path)["status"] == 200, "the CRD")
    sample = {"apiVersion": f"{group}/v1", "kind": "Sample", "metadata": {"name": "a"}}
    return causes_of(client.send("POST", path, sample | {"spec": value}))


def variations():
    """Whether each is refused, and the arguments of `definition` that make it."""
    for section, parts in PARTS.items():
        verdict, _, what = section.partition(" ")
        if what:
            yield from ((verdict == "refused", {ARGUMENTS[what]: part}) for part in parts)


def judge_definition(client, arguments):
    reply = try_definition(client, **arguments)
    return {"causes": causes_of(reply), "warnings": reply["warnings"]}


def judge_formats(client, group):
    """The message for each string that is refused, by its field."""
    formats = PARTS["formats"]
    lists = {
        name: {"type": "array", "items": {"type": "string", "format": name}} for name in formats
    }
    strings = {name: good + bad for name, (good, bad) in formats.items()}
    causes = try_value(client, group, {"type": "object", "properties": lists}, strings)
    return {cause["field"]: cause["message"] for cause in causes}


def malformed_fields():
    return {
        f"spec.{name}[{len(good) + index}]"
        for name, (good, bad) in PARTS["formats"].items()
        for index in range(len(bad))
    }
