"""Terraform's providers, with no setting for Raceway's sake and no warning."""

import base64
import functools
import shutil

import pytest
from support.k8s import BUG_FOLDER, FIXTURES, HELM_PROVIDERS, initialise
from support.raceway import raceway

APPLY = ("apply", "-auto-approve")
EMPTY_PLAN = ("plan", "-detailed-exitcode")


def prepare(cluster, source, **provider):
    """Returns a function that runs Terraform on a copy of the configuration."""
    folder = initialise(shutil.copytree(source, cluster.folder / "module"), **provider)
    return functools.partial(cluster.terraform, folder)


def check_edition(cluster, edition):
    def app(plural):
        objects = cluster.objects(plural)
        return objects.get("shop/app") or objects["app"]

    assert cluster.objects("namespaces")["shop"]["metadata"]["labels"]["edition"] == edition
    assert app("serviceaccounts")["metadata"]["labels"] == {"edition": edition}
    assert base64.b64decode(app("secrets")["data"]["edition"]).decode() == edition
    assert app("configmaps")["data"] == {"edition": edition}
    assert app("configmaps")["binaryData"] == {"bytes": "AP8="}
    assert app("roles")["rules"][0]["resourceNames"] == [edition]
    assert app("clusterroles")["rules"][0]["nonResourceURLs"] == [f"/{edition}"]
    assert [subject["name"] for subject in app("rolebindings")["subjects"]] == ["app", edition]
    assert [subject["name"] for subject in app("clusterrolebindings")["subjects"]] == [edition]


@pytest.mark.parametrize("version", ["2.38.0", "3.1.0"], ids=["2.38.0-json", "3.1.0-protobuf"])
def test_apply_plan_update_and_destroy(cluster, version):
    terraform = prepare(cluster, FIXTURES / "rbac", kubernetes=version)
    assert "9 added, 0 changed, 0 destroyed" in terraform(*APPLY)
    check_edition(cluster, "one")
    terraform(*EMPTY_PLAN)
    # `run` takes this state for Raceway's own.
    assert raceway("run", "--", "true", cwd=cluster.folder / "module").returncode == 0

    assert "0 added, 8 changed, 0 destroyed" in terraform(*APPLY, "-var=edition=two")
    check_edition(cluster, "two")
    terraform(*EMPTY_PLAN, "-var=edition=two")

    assert "9 destroyed" in terraform(*APPLY, "-destroy")
    assert cluster.leftovers() == []
    assert "shop/default" not in cluster.objects("serviceaccounts")


@pytest.mark.parametrize("version", ["2.38.0", "3.1.0"], ids=["2.38.0-json", "3.1.0-protobuf"])
def test_workloads_become_ready_and_do_not_drift(cluster, version):
    terraform = prepare(cluster, FIXTURES / "workloads", kubernetes=version)
    terraform(*APPLY)
    terraform(*EMPTY_PLAN)
    terraform(*APPLY, "-var=edition=two")
    pod = cluster.objects("deployments")["default/app"]["spec"]["template"]["spec"]
    assert pod["containers"][0]["image"] == "shop:two"
    terraform(*EMPTY_PLAN, "-var=edition=two")
    terraform(*APPLY, "-destroy")
    assert cluster.leftovers() == []


def test_manifests_do_not_drift(cluster):
    terraform = prepare(cluster, FIXTURES / "manifests", kubernetes="3.1.0")
    assert "2 added" in terraform(*APPLY)
    terraform(*EMPTY_PLAN)
    assert "1 changed" in terraform(*APPLY, "-var=edition=two")
    terraform(*EMPTY_PLAN, "-var=edition=two")
    terraform(*APPLY, "-destroy")
    assert cluster.leftovers() == []


@pytest.mark.parametrize("version", HELM_PROVIDERS)
def test_a_release_with_workloads_hooks_and_a_crd(cluster, version):
    terraform = prepare(cluster, BUG_FOLDER / "terraform", helm=version)
    chart = f"-var=chart={FIXTURES / 'chart'}"
    terraform(*APPLY, chart)
    assert cluster.objects("widgets")["kube-system/app"]["spec"]["edition"] == "one"
    assert cluster.statuses("k8s.replicasets.list"), "the provider did not wait"
    terraform(*EMPTY_PLAN, chart)
    terraform(*APPLY, "-destroy", chart)
    assert cluster.leftovers() == [("k8s.customresourcedefinitions", "widgets.example.com")]
