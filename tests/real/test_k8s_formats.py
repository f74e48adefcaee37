"""Random patches against a real kube-apiserver, and what real clients make of the formats."""

import functools
import json
import random
import subprocess

import pytest
from real.differential.cases import Case
from real.differential.runner import Run, compare_case
from real.test_k8s_differential import servers  # noqa: F401
from support import real

ACCOUNT = "$core/serviceaccounts/s"
NAMES = "abcdef"


def some_names(rng):
    return rng.sample(NAMES, rng.randrange(len(NAMES)))


def owner(rng, uid):
    return {"apiVersion": "v1", "kind": "Secret", "name": rng.choice("xxy"), "uid": uid}


def strategic_step(rng):
    order, deleted = some_names(rng), rng.sample(NAMES, rng.randrange(3))
    order = [name for name in order if name not in deleted]
    named = [name for name in order if rng.random() < 0.6]
    metadata = {
        "finalizers": [f"t/{name}" for name in named],
        "ownerReferences": [owner(rng, name) for name in named]
        + [{"uid": name, "$patch": "delete"} for name in deleted],
    }
    if named and rng.random() < 0.5:
        metadata["$setElementOrder/ownerReferences"] = [{"uid": name} for name in order]
        metadata["$setElementOrder/finalizers"] = [f"t/{name}" for name in order]
    patch = {"metadata": metadata}
    return {"patch": f"{ACCOUNT}?fieldManager=u", "type": "strategic", "body": patch}


def apply_step(rng):
    metadata = {
        "name": "s",
        "finalizers": [f"t/{name}" for name in some_names(rng)],
        "labels": {name: rng.choice("xxy") for name in some_names(rng)},
    }
    body = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}
    if rng.random() < 0.8:
        metadata["ownerReferences"] = [owner(rng, name) for name in some_names(rng)]
    query = f"fieldManager={rng.choice('abc')}&force={rng.choice(['true', 'false'])}"
    return {"patch": f"{ACCOUNT}?{query}", "type": "apply", "body": body}


def random_steps(rng):
    start = {"metadata": {"name": "s", "labels": {"a": "x"}}}
    yield {"post": "$core/serviceaccounts?fieldManager=u", "body": start}
    for _ in range(25):
        # The order of managers, and so whether a write changes anything, depends on the clock.
        yield rng.choice([strategic_step, apply_step])(rng) | {
            "sort": ["body.metadata.managedFields", "body.details.causes"],
            "mask": ["body.metadata.resourceVersion"],
        }


@pytest.mark.parametrize("seed", range(20))
def test_random_patches(servers, seed):  # noqa: F811
    steps = list(random_steps(random.Random(seed)))
    real_client, our_client = servers(False)
    # A first run on the real server tells which steps conflict.
    rehearsal = Run(real_client, Case(f"rehearsal/{seed}", steps)).take(steps)
    for step, (_, _, reply, _) in zip(steps, rehearsal, strict=True):
        assert reply["status"] in (200, 201, 409)
        step["status"] = reply["status"]
    compare_case(Case(f"random-patches/{seed}", steps), real_client, our_client)


@pytest.fixture
def client(serve, tmp_path):
    """Runs a program against the test's server. Unless it fails, it must warn of nothing."""
    env = serve().env | {"HOME": str(tmp_path)}

    def run(*command, given=None, fails=False):
        text = json.dumps(given) if given else ""
        done = subprocess.run(
            command, input=text, env=env, capture_output=True, text=True, timeout=120
        )
        assert (done.returncode != 0, done.stderr != "") == (fails, fails), done.stderr
        return done.stderr if fails else done.stdout

    return run


@pytest.fixture
def kubectl(client):
    return functools.partial(client, real.program("kubernetes-client", "1.34.3", "kubectl"))


def test_explain_lists_the_fields(kubectl):
    assert "resourceNames\t<[]string>" in kubectl("explain", "clusterroles.rules")
    assert "labels\t<map[string]string>" in kubectl("explain", "deployments.metadata")
    for output in ("plaintext", "plaintext-openapiv2"):
        probe = kubectl("explain", "pods.spec.containers.livenessProbe", f"--output={output}")
        assert "periodSeconds\t<integer>" in probe


def test_explain_knows_every_resource(kubectl):
    for line in kubectl("api-resources", "--no-headers").splitlines():
        name, *_, version, _, _ = line.split()
        assert "metadata\t<ObjectMeta>" in kubectl("explain", name, f"--api-version={version}")


CREATIONS = {
    "clusterrole": "a --verb=get --resource=pods",
    "clusterrolebinding": "a --clusterrole=a --user=u",
    "configmap": "a --from-literal=k=v",
    "cronjob": "a --image=i --schedule=@daily",
    "deployment": "a --image=i --port=80",
    "ingress": "a --rule=example.com/*=a:80",
    "job": "a --from=cronjob/a",
    "namespace": "a",
    "poddisruptionbudget": "a --selector=app=a --min-available=50%",
    "priorityclass": "a --value=5",
    "quota": "a --hard=memory=1024Mi",
    "role": "a --verb=get --resource=pods",
    "rolebinding": "a --role=a --user=u",
    "secret": "generic a --from-literal=k=v",
    "service": "loadbalancer a --tcp=80:8080",
    "serviceaccount": "a",
    "token": "a",
}


def test_every_create_command_works(kubectl):
    listed = kubectl("create", "--help").split("Available Commands:")[1].split("Options:")[0]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(CREATIONS)
    for command, arguments in CREATIONS.items():
        assert kubectl("create", command, *arguments.split())
    kubectl("autoscale", "deployment/a", "--max=3")
    kubectl("expose", "deployment/a", "--name=b")
    assert kubectl("get", "quota/a", "-ojsonpath={.spec.hard.memory}") == "1Gi"


def test_apply_merges_lists_by_key_without_a_warning(kubectl):
    def account(*names):
        secrets = [{"name": name} for name in names]
        return {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "s"}} | {
            "secrets": secrets
        }

    kubectl("apply", "-f-", given=account("a", "b"))
    kubectl("patch", "sa/s", "-p", '{"secrets":[{"name":"other"}]}')
    kubectl(
        "apply", "-f-", given={"apiVersion": "v1", "kind": "List", "items": [account("c", "a")]}
    )
    assert kubectl("get", "sa/s", "-ojsonpath={.secrets[*].name}").split() == ["other", "c", "a"]
    kubectl("apply", "--server-side", "-f-", given=account("d"))
    assert kubectl("get", "sa/s", "-ojsonpath={.secrets[*].name}").split() == ["other", "d"]


def test_a_misspelt_field_is_refused(kubectl):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "date": {}}
    assert 'unknown field "date"' in kubectl("apply", "-f-", given=secret, fails=True)


def test_get_prints_the_columns(kubectl):
    kubectl("create", "rolebinding", "b", "--clusterrole=view", "--user=alice")
    head, row = (line.split() for line in kubectl("get", "rolebindings", "-owide").splitlines())
    assert head == ["NAME", "ROLE", "AGE", "USERS", "GROUPS", "SERVICEACCOUNTS"]
    assert (row[:2], row[3:]) == (["b", "ClusterRole/view"], ["alice"])


DEPLOYMENT = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: d, annotations: null}
spec:
  selector: {matchLabels: {app: d}}
  template:
    metadata: {labels: {app: d}}
    spec:
      containers:
        - {name: web, image: web, resources: null, env: [{name: {{ .Values.name }}, value: v}]}
"""


@pytest.mark.parametrize("version", ["3.9.0", "3.19.0", "4.2.0"])
def test_a_helm_upgrade_keeps_what_others_added(client, kubectl, tmp_path, version):
    helm = functools.partial(client, real.program("kubernetes-helm", version, "helm"))
    chart = tmp_path / "chart"
    (chart / "templates").mkdir(parents=True)
    (chart / "Chart.yaml").write_text("{apiVersion: v2, name: c, version: 1.0.0}")
    (chart / "templates" / "deployment.yaml").write_text(DEPLOYMENT)
    added = {"containers": [{"name": "web", "env": [{"name": "ADDED", "value": "v"}]}]}

    helm("install", "r", chart, "--set=name=OLD")
    kubectl("patch", "deployment/d", "-p", json.dumps({"spec": {"template": {"spec": added}}}))
    helm("upgrade", "r", chart, "--set=name=NEW")
    names = kubectl("get", "deployment/d", "-ojsonpath={..env[*].name}")
    assert sorted(names.split()) == ["ADDED", "NEW"]
