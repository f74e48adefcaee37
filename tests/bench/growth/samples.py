"""An object of each Kubernetes kind. One that is not listed needs nothing but a name."""

from bench.common import binding

DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

LABELS = {"app": "web"}
CONTAINER = {"name": "web", "image": "web:1", "ports": [{"containerPort": 80}]}
POD = {"containers": [CONTAINER]}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": POD}
WORKLOAD = {"spec": {"selector": {"matchLabels": LABELS}, "template": TEMPLATE}}
JOB = {"spec": {"template": {"spec": POD | {"restartPolicy": "Never"}}}}
RULES = {"rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]}]}
ASKED = {"resourceAttributes": {"namespace": "default", "verb": "get", "resource": "pods"}}

CONTENTS = {
    "ClusterRole": RULES,
    "ConfigMap": {"data": {"mode": "fast"}},
    "CronJob": {"spec": {"schedule": "0 * * * *", "jobTemplate": JOB}},
    "DaemonSet": WORKLOAD,
    "Deployment": WORKLOAD,
    "Event": {"involvedObject": {"kind": "Pod", "namespace": "default", "name": "web"}},
    "Job": JOB,
    "LocalSubjectAccessReview": {"metadata": {}, "spec": ASKED | {"user": "ann"}},
    "Pod": {"spec": POD},
    "ReplicaSet": WORKLOAD,
    "Role": RULES,
    "Secret": {"stringData": {"password": "secret"}},
    "SelfSubjectAccessReview": {"metadata": {}, "spec": ASKED},
    "SelfSubjectRulesReview": {"metadata": {}, "spec": {"namespace": "default"}},
    "Service": {"spec": {"selector": LABELS, "ports": [{"port": 80}]}},
    "StatefulSet": WORKLOAD,
    "SubjectAccessReview": {"metadata": {}, "spec": ASKED | {"user": "ann"}},
    "TokenReview": {"spec": {"token": "unknown"}},
}


def definition(name):
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"plural": name, "kind": name.title()}
    spec = {"group": "example.com", "scope": "Namespaced", "names": names, "versions": [version]}
    return {"metadata": {"name": f"{name}.example.com"}, "spec": spec}


def sample(kind, name):
    if kind == "CustomResourceDefinition":
        return definition(name)
    if kind.endswith("RoleBinding"):
        return binding(name, name)
    return {"metadata": {"name": name}} | CONTENTS.get(kind, {})
