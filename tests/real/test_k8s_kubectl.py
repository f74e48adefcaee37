"""kubectl's commands, with no flag for Raceway's sake. None may print a warning."""

import base64
import json

import pytest
from support.k8s import Cluster, kubectl_program

RBAC = "rbac.authorization.k8s.io"


def rule(*verbs):
    return {"apiGroups": [""], "resources": ["pods"], "verbs": list(verbs)}


def role(*verbs, name="reader"):
    metadata = {"name": name, "namespace": "default"}
    return {
        "apiVersion": f"{RBAC}/v1",
        "kind": "Role",
        "metadata": metadata,
        "rules": [rule(*verbs)],
    }


def user(name):
    return {"apiGroup": RBAC, "kind": "User", "name": name}


def binding(role_name, *users):
    return {
        "apiVersion": f"{RBAC}/v1",
        "kind": "RoleBinding",
        "metadata": {"name": "readers", "namespace": "default"},
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": role_name},
        "subjects": [user(name) for name in users],
    }


def several(*items):
    return {"apiVersion": "v1", "kind": "List", "items": items}


def stored_role(cluster):
    return cluster.objects("roles")["default/reader"]


def stored_binding(cluster):
    return cluster.objects("rolebindings")["default/readers"]


@pytest.fixture
def kubectl(cluster):
    return cluster.kubectl


@pytest.fixture
def with_role(kubectl):
    kubectl("create", "-f-", given=role("get"))


ACCOUNT = {"kind": "ServiceAccount", "name": "default", "namespace": "default"}
CREATIONS = [
    ("namespace x", "namespaces", "status", {"phase": "Active"}),
    ("serviceaccount x", "serviceaccounts", "kind", "ServiceAccount"),
    ("configmap x --from-literal=k=v", "configmaps", "data", {"k": "v"}),
    ("secret generic x --from-literal=k=v", "secrets", "data", {"k": "dg=="}),
    ("role x --verb=get,list --resource=pods", "roles", "rules", [rule("get", "list")]),
    (
        "clusterrole x --verb=get --non-resource-url=/logs/*",
        *("clusterroles", "rules", [{"nonResourceURLs": ["/logs/*"], "verbs": ["get"]}]),
    ),
    ("rolebinding x --role=r --user=alice", "rolebindings", "subjects", [user("alice")]),
    (
        "clusterrolebinding x --clusterrole=view --serviceaccount=default:default",
        *("clusterrolebindings", "subjects", [ACCOUNT]),
    ),
]


@pytest.mark.parametrize(
    ("command", "plural", "field", "value"), CREATIONS, ids=[row[1] for row in CREATIONS]
)
def test_create_by_kind(cluster, kubectl, command, plural, field, value):
    assert kubectl("create", *command.split()).endswith("/x created\n")
    (made,) = (each for each in cluster.objects(plural).values() if each["metadata"]["name"] == "x")
    assert made[field] == value


def test_create_from_a_file_once(cluster, kubectl):
    assert kubectl("create", "-f-", given=role("get")) == f"role.{RBAC}/reader created\n"
    again = f'roles.{RBAC} "reader" already exists'
    kubectl("create", "-f-", given=role("list"), status=1, complaint=again)
    assert stored_role(cluster)["rules"] == [rule("get")]


def test_create_token_gives_the_accounts_identity(kubectl):
    token = kubectl("create", "token", "default", "--duration=1h").strip()
    claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    assert claims["exp"] - claims["iat"] == 3600
    assert "system:serviceaccount:default:default" in kubectl("auth", "whoami", f"--token={token}")


def test_apply(cluster, kubectl):
    def apply(*users, role_name="reader", **options):
        return kubectl("apply", "-f-", given=binding(role_name, *users), **options)

    assert apply("alice").endswith(" created\n")
    assert apply("alice").endswith(" unchanged\n")
    assert apply("bob").endswith(" configured\n")
    apply("carol", role_name="other", status=1, complaint="cannot change roleRef")
    assert stored_binding(cluster)["subjects"] == [user("bob")]


def test_apply_server_side(cluster, kubectl):
    def apply(verb, *flags, **options):
        return kubectl("apply", "--server-side", "-f-", *flags, given=role(verb), **options)

    assert apply("get").endswith(" serverside-applied\n")
    apply("list")
    apply("watch", "--field-manager=other", status=1, complaint='conflict with "kubectl": .rules')
    assert stored_role(cluster)["rules"] == [rule("list")]
    apply("watch", "--field-manager=other", "--force-conflicts")
    assert stored_role(cluster)["rules"] == [rule("watch")]
    assert cluster.statuses("k8s.roles.patch") == [201, 200, 409, 200]


@pytest.mark.parametrize("flags", [[], ["--server-side"]], ids=["client-side", "server-side"])
def test_diff_shows_the_change_and_makes_none(cluster, kubectl, flags):
    def changed_lines(wanted, status):
        lines = kubectl("diff", "-f-", *flags, given=wanted, status=status).splitlines()
        return [line for line in lines if line.startswith(("+ ", "- "))]

    assert "+  name: reader" in changed_lines(role("get"), 1)
    assert cluster.leftovers() == []
    kubectl("apply", "-f-", *flags, given=role("get"))
    before = stored_role(cluster)
    assert changed_lines(role("get"), 0) == []
    assert changed_lines(role("list"), 1) == ["-  - get", "+  - list"]
    assert stored_role(cluster) == before


@pytest.mark.usefixtures("with_role")
def test_edit(cluster, kubectl):
    cluster.env["KUBE_EDITOR"] = "sed -i s/get$/watch/"
    assert kubectl("edit", "role/reader").endswith(" edited\n")
    assert stored_role(cluster)["rules"] == [rule("watch")]


@pytest.mark.parametrize(
    ("flags", "patch", "names"),
    [
        ([], {"secrets": [{"name": "new"}]}, ["new", "old"]),
        (["--type=merge"], {"secrets": [{"name": "new"}]}, ["new"]),
        (
            ["--type=json"],
            [{"op": "add", "path": "/secrets/-", "value": {"name": "new"}}],
            ["old", "new"],
        ),
    ],
    ids=["strategic", "merge", "json"],
)
def test_patch(cluster, kubectl, flags, patch, names):
    cluster.load("""
        given:
          - {call: k8s.serviceaccounts.create, with: {metadata: {name: s}, secrets: [{name: old}]}}
    """)
    assert kubectl("patch", "sa/s", *flags, "-p", json.dumps(patch)) == "serviceaccount/s patched\n"
    secrets = cluster.objects("serviceaccounts")["default/s"]["secrets"]
    assert [secret["name"] for secret in secrets] == names


@pytest.mark.usefixtures("with_role")
def test_label(cluster, kubectl):
    assert kubectl("label", "role/reader", "team=a", "tier=b").endswith(" labeled\n")
    assert kubectl("label", "role/reader", "tier-").endswith(" unlabeled\n")
    assert stored_role(cluster)["metadata"]["labels"] == {"team": "a"}
    assert kubectl("get", "roles", "-lteam in (a,b),!tier", "-oname") == f"role.{RBAC}/reader\n"
    assert kubectl("get", "roles", "-lteam=b", "-oname") == ""


@pytest.mark.usefixtures("with_role")
def test_replace(cluster, kubectl):
    stale = stored_role(cluster)
    assert kubectl("replace", "-f-", given=role("list")).endswith(" replaced\n")
    kubectl("replace", "-f-", given=stale, status=1, complaint="the object has been modified")
    assert stored_role(cluster)["rules"] == [rule("list")]
    assert stored_role(cluster)["metadata"]["uid"] == stale["metadata"]["uid"]


def test_get(cluster, kubectl):
    rows = [line.split()[:2] for line in kubectl("get", "ns", "--chunk-size=3").splitlines()]
    names = ["default", "kube-node-lease", "kube-public", "kube-system"]
    assert rows == [["NAME", "STATUS"]] + [[name, "Active"] for name in names]
    assert cluster.statuses("k8s.namespaces.list") == [200, 200]
    assert kubectl("get", "sa", "-A", "-ojsonpath={..namespace}").split() == names
    assert kubectl("get", "all").split()[6:8] == ["service/kubernetes", "ClusterIP"]
    missing = f'Error from server (NotFound): roles.{RBAC} "reader" not found'
    kubectl("get", "role/reader", status=1, complaint=missing)


@pytest.mark.usefixtures("with_role")
@pytest.mark.parametrize("target", ["roles", "role/reader"])
def test_get_and_watch(cluster, kubectl, target):
    command = ("get", target, "-w", "--output-watch-events", "--no-headers")
    with cluster.start(kubectl_program(), *command) as watcher:

        def next_event():
            return watcher.stdout.readline().split()[:2]

        assert next_event() == ["ADDED", "reader"]
        # A watch by name starts from now, and kubectl drops its first event: wait until it is open.
        cluster.await_call("k8s.roles.watch")
        kubectl("create", "-f-", given=role("get", name="other"))
        kubectl("label", "role/reader", "a=b")
        kubectl("delete", "role/reader")
        if target == "roles":
            assert next_event() == ["ADDED", "other"]
        assert [next_event(), next_event()] == [["MODIFIED", "reader"], ["DELETED", "reader"]]
        watcher.terminate()
        assert watcher.communicate() == ("", "")


def test_describe(kubectl):
    kubectl("create", "-f-", given=several(role("get", "list"), binding("reader", "alice")))
    targets = ("role/reader", "rolebinding/readers", "sa/default", "ns/default", "clusterrole/view")
    text = " ".join(kubectl("describe", *targets).split())
    for part in (
        "pods [] [] [get list]",
        "Role: Kind: Role Name: reader Subjects:",
        "User alice",
        "Events: <none>",
        "Status: Active No resource quota. No LimitRange resource.",
        "deployments.apps [] [] [get list watch]",
    ):
        assert part in text


def test_delete(cluster, kubectl):
    kubectl("create", "namespace", "demo")
    kubectl("create", "role", "reader", "--verb=get", "--resource=pods", "-ndemo")
    kubectl("create", "rolebinding", "readers", "--role=reader", "-ndemo")
    assert '"reader" deleted' in kubectl("delete", "role/reader", "-ndemo")
    assert ("k8s.roles", "demo/reader") not in cluster.leftovers()
    assert ("k8s.rolebindings", "demo/readers") in cluster.leftovers()
    kubectl("delete", "role/reader", "-ndemo", status=1, complaint="(NotFound)")
    assert kubectl("delete", "namespace", "demo") == 'namespace "demo" deleted\n'
    assert cluster.leftovers() == []


def test_delete_waits_for_a_namespace_to_end(cluster, kubectl):
    cluster.load("""
        given: [{call: k8s.namespaces.create, with: {metadata: {name: demo}}}]
        faults:
          - match: k8s.namespaces.delete
            settle: {until: {match: k8s.namespaces.watch, at: after}}
    """)
    kubectl("delete", "namespace", "demo")
    assert "demo" not in cluster.objects("namespaces")
    assert cluster.statuses("k8s.namespaces.watch") == [200]


def test_wait_sees_a_condition_come_true(cluster, kubectl):
    cluster.load("""
        faults:
          - {match: k8s.pods.create, settle: {until: {match: k8s.pods.watch, at: after}}}
    """)
    kubectl("run", "p", "--image=i")
    assert cluster.objects("pods")["default/p"]["status"]["phase"] == "Pending"
    assert kubectl("wait", "pod/p", "--for=condition=Ready") == "pod/p condition met\n"
    assert cluster.objects("pods")["default/p"]["status"]["phase"] == "Running"


@pytest.mark.usefixtures("with_role")
def test_wait_sees_a_deletion(cluster, kubectl):
    cluster.server.control(
        "POST",
        "faults",
        """{match: k8s.roles.watch,
            interleave: {at: after, call: k8s.roles.delete, with: {metadata: {name: reader}}}}""",
    )
    assert kubectl("wait", "role/reader", "--for=delete").endswith(" condition met\n")
    assert cluster.leftovers() == []


def reconcile(cluster, *items, complaint="reconciliation required", **options):
    """The command reports what it changes on standard error."""
    given = several(*items)
    return cluster.kubectl("auth", "reconcile", "-f-", given=given, complaint=complaint, **options)


def test_auth_reconcile(cluster):
    reconcile(cluster, role("get"), binding("reader", "alice"))
    reconcile(cluster, role("get"), binding("reader", "alice"), complaint=None)
    reconcile(cluster, role("list"), binding("reader", "bob"))
    assert stored_role(cluster)["rules"] == [rule("get"), rule("list")]
    before = stored_binding(cluster)
    assert before["subjects"] == [user("alice"), user("bob")]

    reconcile(cluster, binding("other", "carol"), complaint="reconciliation required recreate")
    assert stored_binding(cluster)["roleRef"]["name"] == "other"
    assert stored_binding(cluster)["metadata"]["uid"] != before["metadata"]["uid"]


def test_auth_can_i_and_whoami(cluster, kubectl):
    cluster.load("k8s: {users: [{name: alice, groups: [developers]}]}")
    kubectl("create", "-f-", given=several(role("get"), binding("reader", "alice")))
    assert kubectl("auth", "can-i", "*", "*") == "yes\n"
    assert kubectl("auth", "can-i", "get", "pods", "--as=alice") == "yes\n"
    assert kubectl("auth", "can-i", "list", "pods", "--as=alice", status=1) == "no\n"
    elsewhere = ("--as=alice", "-nkube-system")
    assert kubectl("auth", "can-i", "get", "pods", *elsewhere, status=1) == "no\n"
    assert "pods [] [] [get]" in " ".join(kubectl("auth", "can-i", "--list", "--as=alice").split())
    assert "Username admin" in " ".join(kubectl("auth", "whoami").split())


GRANT_LAG = """
k8s: {users: [alice]}
faults:
  - {name: late-grant, match: k8s.rolebindings.create, lag: {from: authorizer, calls: 2}}
"""


@pytest.mark.parametrize("alice", ["--as=alice", "--context=alice"])
def test_a_grant_that_the_authorizer_has_not_seen(serve, tmp_path, alice):
    cluster = Cluster(serve(GRANT_LAG), tmp_path)
    kubectl = cluster.kubectl
    assert "Username alice" in " ".join(kubectl("auth", "whoami", alice).split())
    kubectl("create", "rolebinding", "b", "--clusterrole=view", "--user=alice")
    assert "ClusterRole/view" in kubectl("get", "rolebinding/b")
    kubectl("get", "sa", alice, status=1, complaint='User "alice" cannot list resource')
    assert kubectl("auth", "can-i", "list", "sa", alice, status=1) == "no\n"
    assert kubectl("get", "sa", alice, "-oname") == "serviceaccount/default\n"
    assert cluster.server.verdict()["faults"][0]["fired"] == 2


def test_auth_reconcile_fails_when_another_writer_comes_between(cluster):
    """https://github.com/kubernetes/kubernetes/pull/133323"""
    cluster.load("""
        faults:
          - match: k8s.roles.update
            interleave:
              call: k8s.roles.patch
              with: {metadata: {name: "${object.name}", labels: {touched: "yes"}}}
    """)
    cluster.kubectl("create", "-f-", given=role("get"))
    reconcile(cluster, role("list"), status=1, complaint="the object has been modified")
    assert stored_role(cluster)["rules"] == [rule("get")]

    reconcile(cluster, role("list"))
    assert stored_role(cluster)["rules"] == [rule("get"), rule("list")]
    assert stored_role(cluster)["metadata"]["labels"] == {"touched": "yes"}
    assert cluster.statuses("k8s.roles.update") == [409, 200]
