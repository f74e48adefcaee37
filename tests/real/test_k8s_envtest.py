"""What an envtest suite relies on. Each test runs on the real etcd and kube-apiserver and on those
of `raceway envtest`, so the real ones prove that the expected values are right."""

import base64
import contextlib
import itertools
import json
import threading

import pytest
from real.differential.apiserver import free_ports
from real.differential.client import wait_for
from support import envtest
from support.webhook_server import WebhookServer, patching

ADMISSION = "/apis/admissionregistration.k8s.io/v1"
ALLOW = {"allowed": True}
POD_SPEC = {"containers": [{"name": "c", "image": "i"}]}
SERIALS = itertools.count()


@pytest.fixture(scope="module", params=["real", "raceway"])
def plane(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    envtest.make_certificates(folder)
    make_assets = envtest.real_assets if request.param == "real" else envtest.raceway_assets
    flags = ["--feature-gates=WatchList=false"]  # streaming lists need a newer etcd
    with envtest.ControlPlane(make_assets(tmp_path_factory.mktemp("bin")), folder, flags) as plane:
        yield plane


@pytest.fixture(scope="module")
def hooks(plane):
    certificate = envtest.issue(plane.folder, "hooks", "/CN=hooks", "serverAuth")
    with WebhookServer(certificate, plane.folder / "ca.crt") as server:
        yield server


class Space:
    """A namespace of the test's own, and webhooks that apply only there."""

    def __init__(self, admin, hooks):
        self.admin, self.hooks, self.name = admin, hooks, f"space-{next(SERIALS)}"
        self.send, self.must = admin.send, admin.must
        self.core = f"/api/v1/namespaces/{self.name}"
        self.maps = f"{self.core}/configmaps"
        self.must("POST", "/api/v1/namespaces", {"metadata": {"name": self.name}})

    def webhook(self, name, hook, resource="configmaps", version="*", **settings):
        rule = {"apiGroups": ["*"], "apiVersions": [version], "operations": ["*"]}
        return {
            "name": f"{name}.example.com",
            "clientConfig": self.hooks.client_config(name, hook),
            "rules": [rule | {"resources": [resource]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.name}},
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        } | settings

    def register(self, kind, *webhooks):
        """Returns once they are in force, which a webhook on Secrets beside them shows."""
        sentinel = self.webhook("sentinel", lambda _: {"allowed": False}, "secrets")
        sentinel["objectSelector"] = {"matchLabels": {"kind": kind}}
        configuration = {"metadata": {"name": self.name}, "webhooks": [*webhooks, sentinel]}
        self.must("POST", f"{ADMISSION}/{kind}webhookconfigurations", configuration)
        probe = {"metadata": {"name": "probe", "labels": {"kind": kind}}}
        path = f"{self.core}/secrets?dryRun=All"
        wait_for(lambda: self.send("POST", path, probe)["status"] == 400, "the webhooks")
        self.hooks.asked.clear()

    def create_map(self, name="a", **metadata):
        return self.send("POST", self.maps, {"metadata": {"name": name} | metadata})


@pytest.fixture
def space(plane, hooks):
    with plane.admin() as admin:
        yield Space(admin, hooks)


def test_a_client_certificate_names_the_user_and_its_groups(plane):
    path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    with plane.session(envtest.issue(plane.folder, "ann", "/CN=ann/O=dev")) as ann:
        user = ann.must("POST", path, {})["status"]["userInfo"]
        assert (user["username"], user["groups"]) == ("ann", ["dev", "system:authenticated"])
        assert ann.send("GET", "/api/v1/secrets")["status"] == 403
    envtest.make_ca(plane.folder, "other")
    for settings in [{"ca": "other"}, {"usage": "serverAuth"}]:
        certificate = envtest.issue(plane.folder, "eve", "/CN=eve/O=system:masters", **settings)
        with plane.session(certificate) as eve:
            assert eve.send("GET", "/api/v1/secrets")["status"] == 401
    with plane.session() as anonymous:
        assert anonymous.send("GET", "/api/v1/secrets")["status"] == 403


def test_no_controller_runs(space):
    owner = space.create_map("owner")["body"]["metadata"]
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": owner["uid"]}
    space.create_map("dependent", ownerReferences=[reference])
    space.must("DELETE", f"{space.maps}/owner")
    space.must("GET", f"{space.maps}/dependent")
    pod = space.must("POST", f"{space.core}/pods", {"metadata": {"name": "p"}, "spec": POD_SPEC})
    assert space.must("GET", f"{space.core}/pods/p") == pod
    assert space.must("GET", f"{space.core}/serviceaccounts")["items"] == []


def test_services_get_addresses_from_the_range_of_the_flag(space):
    service = {"metadata": {"name": "s"}, "spec": {"ports": [{"port": 80}]}}
    spec = space.must("POST", f"{space.core}/services", service)["spec"]
    assert spec["clusterIP"].startswith("10.0.0.")


def test_what_a_webhook_is_sent(space):
    space.register("validating", space.webhook("all", lambda _: ALLOW))
    space.must("POST", f"{space.maps}?dryRun=All&fieldManager=me", {"metadata": {"name": "a"}})
    space.create_map()
    space.must("PATCH", f"{space.maps}/a", {"data": {"k": "v"}})
    space.must("DELETE", f"{space.maps}/a", {"propagationPolicy": "Background"})
    dry, create, update, delete = (request for _, request in space.hooks.asked)
    kind = {"group": "", "version": "v1", "kind": "ConfigMap"}
    resource = {"group": "", "version": "v1", "resource": "configmaps"}
    options = {"kind": "CreateOptions", "apiVersion": "meta.k8s.io/v1"}
    assert {key: create[key] for key in create.keys() - {"uid", "object", "userInfo"}} == {
        "kind": kind,
        "resource": resource,
        "requestKind": kind,
        "requestResource": resource,
        "name": "a",
        "namespace": space.name,
        "operation": "CREATE",
        "oldObject": None,
        "dryRun": False,
        "options": options,
    }
    assert create["userInfo"]["groups"] == ["system:masters", "system:authenticated"]
    assert create["object"]["metadata"].keys() >= {"uid", "creationTimestamp", "namespace"}
    assert dry["dryRun"]
    assert dry["options"] == options | {"dryRun": ["All"], "fieldManager": "me"}
    assert (update["operation"], update["options"]["kind"]) == ("UPDATE", "UpdateOptions")
    assert (update["object"]["data"], update["oldObject"].get("data")) == ({"k": "v"}, None)
    assert (delete["object"], delete["oldObject"]["data"]) == (None, {"k": "v"})
    assert delete["options"]["propagationPolicy"] == "Background"


def test_mutations_run_in_order_and_again_if_needed_and_are_defaulted(space):
    def adding(name):
        def hook(request):
            names = [each["name"] for each in request["object"]["spec"]["containers"]]
            container = {"name": f"{name}-after-{names[-1]}", "image": "i"}
            return patching({"op": "add", "path": "/spec/containers/-", "value": container})

        return hook

    space.register(
        "mutating",
        space.webhook("a", adding("a"), "pods", reinvocationPolicy="IfNeeded"),
        space.webhook("b", adding("b"), "pods", admissionReviewVersions=["v9", "v1beta1"]),
        space.webhook("last", lambda _: ALLOW, "pods", reinvocationPolicy="IfNeeded"),
    )
    given = {"metadata": {"generateName": "p-"}, "spec": POD_SPEC}
    containers = space.must("POST", f"{space.core}/pods", given)["spec"]["containers"]
    assert [name for name, _ in space.hooks.asked] == ["a", "b", "last", "a", "last"]
    assert "name" not in space.hooks.asked[0][1]
    assert containers[-1]["name"] == "a-after-b-after-a-after-c"
    assert containers[-1]["imagePullPolicy"] == "Always"


def test_an_injector_sees_a_complete_pod_and_its_sidecar_is_completed(space):
    toleration = {"key": "sandbox", "operator": "Exists"}
    runtime = {"handler": "h", "scheduling": {"tolerations": [toleration]}}
    runtime["metadata"] = {"name": space.name}
    space.must("POST", "/apis/node.k8s.io/v1/runtimeclasses", runtime)
    space.must("POST", f"{space.core}/serviceaccounts", {"metadata": {"name": "default"}})
    inject = patching(
        {
            "op": "add",
            "path": "/spec/tolerations/-",
            "value": {"key": "mesh", "operator": "Exists"},
        },
        {"op": "add", "path": "/spec/containers/-", "value": {"name": "proxy", "image": "i"}},
    )
    space.register("mutating", space.webhook("inject", lambda _: inject, "pods"))
    given = {"metadata": {"name": "p"}, "spec": POD_SPEC | {"runtimeClassName": space.name}}
    spec = space.must("POST", f"{space.core}/pods", given)["spec"]
    seen = space.hooks.asked[0][1]["object"]["spec"]
    assert (seen["priority"], seen["tolerations"][2:]) == (0, [toleration])
    assert sorted(each["key"] for each in spec["tolerations"][2:]) == ["mesh", "sandbox"]
    assert spec["containers"][1].get("volumeMounts") == seen["containers"][0].get("volumeMounts")


def test_what_a_webhook_has_changed_is_admitted_again(space):
    patch = patching({"op": "add", "path": "/spec/priorityClassName", "value": "missing"})
    space.register("mutating", space.webhook("rank", lambda _: patch, "pods"))
    answer = space.send("POST", f"{space.core}/pods", {"metadata": {"name": "p"}, "spec": POD_SPEC})
    assert answer["status"] == 403
    assert "no PriorityClass with name missing was found" in answer["body"]["message"]


DENIED = 'admission webhook "hook.example.com" denied the request'
FAILED = 'Internal error occurred: failed calling webhook "hook.example.com": '
INVALID = FAILED + "received invalid webhook response: "


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        ({}, 400, DENIED + " without explanation"),
        ({"status": {"code": 403, "message": "no"}}, 403, DENIED + ": no"),
        ({"status": {"code": 200, "reason": "Because"}}, 400, DENIED + ": Because"),
        (ALLOW | {"uid": "other"}, 500, INVALID + "expected response.uid="),
        (patching({}), 500, INVALID + "validating webhook may not return response.patch"),
        ((200, "{}"), 500, INVALID + "webhook response was absent"),
        ((200, "<html>"), 500, FAILED + "failed to call webhook: "),
        ((404, ""), 500, FAILED + "failed to call webhook: the server could not find the"),
    ],
)
def test_a_denial_or_a_bad_answer_stores_nothing(space, answer, status, message):
    other = space.webhook("other", lambda _: ALLOW | {"warnings": ["take care"]})
    space.register("validating", space.webhook("hook", lambda _: answer), other)
    reply = space.create_map()
    assert reply["body"]["message"].startswith(message)
    assert (reply["status"], reply["warnings"]) == (status, ['299 - "take care"'])
    assert space.must("GET", space.maps)["items"] == []


def test_the_failure_policy_decides_about_a_webhook_that_is_down_slow_or_untrusted(space, plane):
    released = threading.Event()
    envtest.make_ca(plane.folder, "stranger")
    stranger = base64.b64encode((plane.folder / "stranger.crt").read_bytes()).decode()
    causes = {
        "down": ({"url": f"https://127.0.0.1:{free_ports(1)[0]}/"}, "connection refused"),
        "slow": ({}, "context deadline exceeded"),
        "untrusted": ({"caBundle": stranger}, "certificate"),
    }
    webhooks = []
    for name, policy in [*((name, "Fail") for name in causes), ("down", "Ignore")]:
        webhook = space.webhook(f"{name}-{policy.lower()}", lambda _: released.wait() and ALLOW)
        webhook["clientConfig"] |= causes[name][0]
        selector = {"matchLabels": {name: policy}}
        webhooks.append(
            webhook | {"failurePolicy": policy, "timeoutSeconds": 1, "objectSelector": selector}
        )
    space.register("mutating", *webhooks)
    for name, (_, cause) in causes.items():
        reply = space.create_map(labels={name: "Fail"})
        assert (reply["status"], reply["body"]["reason"]) == (500, "InternalError")
        assert cause in reply["body"]["message"]
    released.set()
    assert space.create_map(labels={"down": "Ignore"})["status"] == 201


def test_match_conditions_choose_the_requests(space):
    conditions = [{"name": "named", "expression": "object.metadata.labels.denied == 'yes'"}]
    space.register("validating", space.webhook("hook", lambda _: {}, matchConditions=conditions))
    labels = [{"denied": "yes"}, {"denied": "no"}, {}]
    assert [space.create_map(labels=each)["status"] for each in labels] == [400, 201, 403]


def test_a_webhook_can_call_back(space, plane):
    def copy_default(_):
        with plane.admin() as admin:
            data = admin.must("GET", f"{space.maps}/defaults")["data"]
        return patching({"op": "add", "path": "/data", "value": data})

    space.must("POST", space.maps, {"metadata": {"name": "defaults"}, "data": {"k": "v"}})
    space.register("mutating", space.webhook("copy", copy_default))
    assert space.create_map()["body"]["data"] == {"k": "v"}


def test_a_subresource_is_reviewed_as_its_own_kind(space):
    path = f"/apis/apps/v1/namespaces/{space.name}/deployments"
    labels = {"a": "b"}
    template = {"metadata": {"labels": labels}, "spec": POD_SPEC}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    space.must("POST", path, {"metadata": {"name": "d"}, "spec": spec})
    cap = patching({"op": "replace", "path": "/spec/replicas", "value": 3})
    space.register(
        "mutating",
        space.webhook("whole", lambda request: {"allowed": "subResource" not in request}, "*"),
        space.webhook("parent", lambda _: {}, "deployments"),
        space.webhook("cap", lambda _: cap, "*/scale"),
    )
    space.must("PATCH", f"{path}/d/status", {"status": {"replicas": 1}})
    space.must("PATCH", f"{path}/d/scale", {"spec": {"replicas": 9}})
    assert space.must("GET", f"{path}/d")["spec"]["replicas"] == 3
    _, request = space.hooks.asked[-1]
    assert (request["kind"]["kind"], request["subResource"]) == ("Scale", "scale")
    assert request["oldObject"]["spec"] == {"replicas": 1}


def convert_sizes(request):
    """v1 has `size` in metres, and v2 has `centimetres`. Thirteen cannot be converted."""
    for each in request["objects"]:
        each["apiVersion"] = request["desiredAPIVersion"]
        if each.get("size") == 13:
            return {"result": {"status": "Failure", "message": "unlucky"}}
        if "size" in each:
            each["centimetres"] = each.pop("size") * 100
        elif "centimetres" in each:
            each["size"] = each.pop("centimetres") // 100
    return {"result": {"status": "Success"}, "convertedObjects": request["objects"]}


@pytest.fixture
def ropes(space):
    """The collections of both versions, and a function that makes an object for either."""
    group = f"{space.name}.example.com"

    def version(name, field):
        schema = {"type": "object", "properties": {field: {"type": "integer"}}}
        return {"name": name, "served": True, "storage": name == "v1"} | {
            "schema": {"openAPIV3Schema": schema}
        }

    config = space.hooks.client_config("convert", convert_sizes)
    webhook = {"clientConfig": config, "conversionReviewVersions": ["v1"]}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Rope", "plural": "ropes"},
        "versions": [version("v1", "size"), version("v2", "centimetres")],
        "conversion": {"strategy": "Webhook", "webhook": webhook},
    }
    crd = {"metadata": {"name": f"ropes.{group}"}, "spec": spec}
    space.must("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    paths = [f"/apis/{group}/{name}/namespaces/{space.name}/ropes" for name in ["v1", "v2"]]
    wait_for(lambda: all(space.send("GET", path)["status"] == 200 for path in paths), "the CRD")

    def rope(version, name, **fields):
        head = {"apiVersion": f"{group}/{version}", "kind": "Rope", "metadata": {"name": name}}
        return head | fields

    return *paths, rope


def test_a_conversion_webhook_serves_every_verb(space, ropes):
    v1, v2, rope = ropes
    created = space.must("POST", v2, rope("v2", "a", centimetres=250))
    assert created["centimetres"] == 200, "the reply is made from the stored version"
    assert space.must("GET", f"{v1}/a")["size"] == 2
    with contextlib.closing(space.admin.connect()) as watcher:
        since = created["metadata"]["resourceVersion"]
        watcher.request("GET", f"{v2}?watch=true&resourceVersion={since}")
        events = watcher.getresponse()
        space.must("POST", v1, rope("v1", "b", size=5))
        assert space.must("PATCH", f"{v2}/a", {"centimetres": 300})["centimetres"] == 300
        assert [each["centimetres"] for each in space.must("GET", v2)["items"]] == [300, 500]
        space.must("DELETE", f"{v2}/b")
        seen = [json.loads(events.readline()) for _ in range(3)]
    assert [(each["type"], each["object"]["centimetres"]) for each in seen] == [
        ("ADDED", 500),
        ("MODIFIED", 300),
        ("DELETED", 500),
    ]
    space.must("POST", v1, rope("v1", "c", size=13))
    reply = space.send("GET", f"{v2}/c")
    assert reply["status"] == 500
    assert reply["body"]["message"].endswith(".example.com/v1, Kind=Rope failed: unlucky")


def test_a_webhook_gets_the_version_that_it_asks_for(space, ropes):
    v1, _, rope = ropes
    longer = patching({"op": "replace", "path": "/centimetres", "value": 700})
    space.register(
        "mutating",
        space.webhook("exact", lambda _: {}, "ropes", "v2", matchPolicy="Exact"),
        space.webhook("longer", lambda _: longer, "ropes", "v2"),
    )
    assert space.must("POST", v1, rope("v1", "a", size=1))["size"] == 7
    (request,) = (request for name, request in space.hooks.asked if name == "longer")
    assert (request["kind"]["version"], request["requestKind"]["version"]) == ("v2", "v1")
    assert request["object"]["centimetres"] == 100


def bound_pod(space, name, **metadata):
    pods = f"{space.core}/pods"
    space.must("POST", pods, {"metadata": {"name": name} | metadata, "spec": POD_SPEC})
    binding = {"metadata": {"name": name}, "target": {"name": "node"}}
    assert space.must("POST", f"{pods}/{name}/binding", binding)["status"] == "Success"
    return f"{pods}/{name}", binding


def test_a_bound_pod_stays_until_its_grace_period_is_ended(space):
    pod, binding = bound_pod(space, "p", finalizers=["example.com/keep"])
    stored = space.must("GET", pod)
    assert stored["spec"]["nodeName"] == "node"
    assert [each["type"] for each in stored["status"]["conditions"]] == ["PodScheduled"]
    again = space.send("POST", f"{space.core}/bindings", binding)
    assert again["body"]["message"] == (
        'Operation cannot be fulfilled on pods/binding "p": '
        'pod p is already assigned to node "node"'
    )
    nowhere = space.send("POST", f"{pod}/binding", binding | {"target": {}})
    assert (nowhere["status"], nowhere["body"]["message"]) == (500, "target.name: Required value")
    for query, seconds in [("", 30), ("?gracePeriodSeconds=5", 5), ("?gracePeriodSeconds=0", 0)]:
        space.must("DELETE", pod + query)
        assert space.must("GET", pod)["metadata"]["deletionGracePeriodSeconds"] == seconds
    space.must("PATCH", pod, {"metadata": {"finalizers": None}})
    assert space.send("GET", pod)["status"] == 404


def test_an_eviction_draws_on_the_disruption_budget(space):
    budgets = f"/apis/policy/v1/namespaces/{space.name}/poddisruptionbudgets"
    space.must("POST", budgets, {"metadata": {"name": "b"}, "spec": {"selector": {}}})
    counts = {"disruptionsAllowed": 1, "currentHealthy": 2, "desiredHealthy": 1}
    space.must("PATCH", f"{budgets}/b/status", {"status": counts | {"observedGeneration": 1}})
    running = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    for name, status in [("first", 201), ("second", 429)]:
        pod, _ = bound_pod(space, name)
        space.must("PATCH", f"{pod}/status", {"status": running})
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
        assert space.send("POST", f"{pod}/eviction", eviction)["status"] == status
        assert ("deletionTimestamp" in space.must("GET", pod)["metadata"]) == (status == 201)


def test_an_api_service_without_a_backend_is_listed_and_unavailable(space):
    group = f"{space.name}.example.com"
    path = f"/apis/apiregistration.k8s.io/v1/apiservices/v1.{group}"
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec["service"] = {"namespace": space.name, "name": "backend"}
    space.must("POST", path.rpartition("/")[0], {"metadata": {"name": f"v1.{group}"}, "spec": spec})

    def is_unavailable(reason, message):
        conditions = space.must("GET", path)["status"].get("conditions", [])
        seen = [(each["status"], each["reason"], each["message"]) for each in conditions]
        return seen == [("False", reason, message)]

    where = f'service/backend in "{space.name}"'
    wait_for(lambda: is_unavailable("ServiceNotFound", f"{where} is not present"), "it", 10)
    wait_for(lambda: group in [each["name"] for each in space.must("GET", "/apis")["groups"]], "it")
    assert space.must("GET", f"/apis/{group}")["preferredVersion"]["version"] == "v1"
    for rest in ["", "/things"]:
        reply = space.send("GET", f"/apis/{group}/v1{rest}")
        assert (reply["status"], reply["body"]) == (503, "service unavailable\n")
    service = {"metadata": {"name": "backend"}, "spec": {"ports": [{"port": 443}]}}
    space.must("POST", f"{space.core}/services", service)
    message = f"cannot find endpointslices for {where}"
    wait_for(lambda: is_unavailable("EndpointsNotFound", message), "it", 10)
    space.must("DELETE", path)
