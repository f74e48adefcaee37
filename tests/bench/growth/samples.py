"""An object of each Kubernetes kind."""

from bench.common import binding
from support.k8s_samples import SAMPLES, renamed

DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

CONTAINER = {"name": "web", "image": "web:1", "ports": [{"containerPort": 80}]}
# Of several samples of a kind, the first.
BY_KIND = {each["kind"]: each for each in reversed(SAMPLES)}
BY_VERSION = {(each["apiVersion"], each["kind"]): each for each in reversed(SAMPLES)}


def definition(name):
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"plural": name, "kind": name.title()}
    spec = {"group": "example.com", "scope": "Namespaced", "names": names, "versions": [version]}
    return {"metadata": {"name": f"{name}.example.com"}, "spec": spec}


def sample(kind, name, version=None):
    if kind == "CustomResourceDefinition":
        return definition(name)
    if kind.endswith("RoleBinding"):
        return binding(name, name)
    found = BY_VERSION.get((version, kind), BY_KIND.get(kind))
    return renamed(found, name) if found else {"metadata": {"name": name}}
