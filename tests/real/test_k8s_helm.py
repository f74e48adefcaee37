"""A release's life under each Helm, with no flag for Raceway's sake and no warning."""

import base64
import functools
import json
import re

import pytest
from support.k8s import BUG_FOLDER, FIXTURES, HELM_3, HELM_4

CHART = FIXTURES / "chart"
FIXED_CHART = BUG_FOLDER / "charts" / "fixed"
ALREADY_EXISTS = (BUG_FOLDER / "symptom.txt").read_text().strip()
WORKLOADS = ["deployments", "statefulsets", "daemonsets"]


@pytest.fixture(params=[*HELM_3, HELM_4])
def helm(request, cluster):
    return functools.partial(cluster.helm, request.param, "--namespace=shop")


def install(helm, *flags, **options):
    return helm("install", "demo", CHART, "--create-namespace", *flags, **options)


def history(helm):
    return [each["status"] for each in json.loads(helm("history", "demo", "-ojson"))]


def check_edition(cluster, edition):
    def app(plural):
        return cluster.objects(plural)["shop/app"]

    assert base64.b64decode(app("secrets")["data"]["edition"]).decode() == edition
    assert app("widgets")["spec"] == {"edition": edition, "size": 3}
    assert list(cluster.objects("configmaps")) == [f"shop/only-in-{edition}"]
    assert app("roles")["rules"][0]["resourceNames"] == [f"only-in-{edition}"]
    for workload in map(app, WORKLOADS):
        assert workload["spec"]["template"]["spec"]["containers"][0]["image"] == f"shop:{edition}"
        assert workload["status"]["observedGeneration"] == workload["metadata"]["generation"]


def test_install_upgrade_rollback_and_uninstall(cluster, helm):
    assert "STATUS: deployed" in install(helm, "--wait")
    check_edition(cluster, "one")
    helm("upgrade", "demo", CHART, "--wait", "--set=edition=two")
    check_edition(cluster, "two")
    helm("rollback", "demo", "1", "--wait")
    check_edition(cluster, "one")
    assert history(helm) == ["superseded", "superseded", "deployed"]
    assert cluster.statuses("k8s.jobs.[cp]*", "shop/migrate") == [201] * 3
    assert "Phase: Succeeded" in " ".join(helm("test", "demo").split())

    helm("uninstall", "demo", "--wait")
    # Helm leaves these two on purpose.
    assert sorted(cluster.leftovers()) == [
        ("k8s.customresourcedefinitions", "widgets.example.com"),
        ("k8s.namespaces", "shop"),
    ]
    assert cluster.objects("replicasets") == {}


def test_wait_lasts_until_the_deployment_is_ready(cluster, helm):
    # Helm 3 looks at the ReplicaSets of a Deployment that it waits for, and Helm 4 watches.
    cluster.load("""
        faults:
          - match: [k8s.deployments.create, k8s.deployments.patch]
            settle: {until: {match: [k8s.replicasets.list, k8s.deployments.watch], at: after}}
    """)
    install(helm, "--wait")
    assert cluster.objects("deployments")["shop/app"]["status"]["readyReplicas"] == 1
    assert cluster.server.verdict()["passed"]


def test_wait_fails_on_a_deployment_that_is_never_ready(cluster, helm):
    cluster.load(
        "faults: [{match: [k8s.deployments.create, k8s.deployments.patch], settle: failed}]"
    )
    install(helm, "--no-hooks", "--wait", "--timeout=1s", status=1, complaint="INSTALLATION FAILED")
    (revision,) = json.loads(helm("history", "demo", "-ojson"))
    assert re.search("timed out|deadline", revision["description"])
    assert not cluster.objects("deployments")["shop/app"]["status"].get("readyReplicas")


def test_a_failed_hook_stops_the_install(cluster, helm):
    cluster.load("faults: [{match: [k8s.jobs.create, k8s.jobs.patch], settle: failed}]")
    install(helm, status=1, complaint="failed pre-install")
    assert history(helm) == ["failed"]
    assert cluster.objects("deployments") == {}


@pytest.mark.parametrize("version", [*HELM_3, HELM_4])
def test_a_committed_write_answered_500_breaks_helm_3_on_the_fixed_chart(cluster, version):
    """client-go sends the write again. A second POST is refused, and a second apply is not."""
    cluster.load("""
        faults:
          - match: [k8s.rolebindings.create, k8s.rolebindings.patch]
            reply: {error: InternalError, commit: true, headers: {Retry-After: "0"}}
    """)
    command = (version, "install", "demo", FIXED_CHART, "--namespace=kube-system")
    if version == HELM_4:
        cluster.helm(*command)
        assert cluster.statuses("k8s.rolebindings.patch") == [500, 200]
    else:
        cluster.helm(*command, status=1, complaint=ALREADY_EXISTS)
        assert cluster.statuses("k8s.rolebindings.create") == [500, 409]


@pytest.mark.parametrize("version", HELM_3)
def test_a_stale_read_gives_the_naive_charts_upgrade_the_installs_error(cluster, version):
    cluster.load("""
        faults:
          - match: k8s.rolebindings.create
            lag: {from: k8s.rolebindings.get, calls: 1}
    """)
    release = ("demo", BUG_FOLDER / "charts" / "naive", "--namespace=kube-system")
    cluster.helm(version, "install", *release, "--set=operator.create=false")
    error = f"failed to create resource: {ALREADY_EXISTS}"
    cluster.helm(
        version, "upgrade", *release, "--set=operator.create=true", status=1, complaint=error
    )
    assert cluster.statuses("k8s.rolebindings.create") == [201, 409]
