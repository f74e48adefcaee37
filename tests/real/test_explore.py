"""`raceway explore` on real clients, with no hints."""

import os
import shutil
import sys

import pytest
from support.aws import APPLY, prepare
from support.docs import follow
from support.explore import Explored
from support.k8s import BUG_FOLDER, at_home, helm_program, kubectl_program
from support.raceway import BUILD, ROOT, repeats
from support.real import moto_folder, program, terraform

CAREFUL = ROOT / "tests" / "real" / "explore"
ONE_GROUP = ROOT / "clients" / "elb-tag-race" / "terraform"
TAG_RACE = "hidden-elbv2-create-target-group-from-add-tags"


def test_it_finds_the_tag_race_in_the_last_broken_provider_and_not_in_the_next(tmp_path):
    def explore(version):
        folder = prepare(tmp_path / version, ONE_GROUP, version)
        out = tmp_path / version / "out"
        return Explored(
            out, "--only", TAG_RACE, "--jobs", 2, command=[terraform(), *APPLY], cwd=folder
        ), folder

    broken, _ = explore("3.28.0")
    assert "error tagging resource" in broken.said
    assert broken.replay(TAG_RACE, repeats(1)) == repeats(1)

    fixed, folder = explore("3.29.0")
    assert [(each["name"], each["outcome"]) for each in fixed.summary["tried"]] == [
        (TAG_RACE, "tolerated")
    ]
    assert TAG_RACE not in fixed.findings
    assert broken.replay(TAG_RACE, cwd=folder) == 0


@pytest.mark.parametrize("install", ["install", "upgrade --install"])
def test_helms_stuck_release_comes_first_and_not_retrying_is_one_cause(tmp_path, install):
    chart = shutil.copytree(BUG_FOLDER / "charts" / "fixed", tmp_path / "chart")
    life = f'"$0" {install} demo . -n kube-system && "$0" upgrade demo . -n kube-system'
    # Helm reads each of the chart's objects in the same way, so one kind stands for all here.
    only = ["--only", "*-secrets-*", "--only", "*-configmaps-*"]
    explored = Explored(
        *(tmp_path / "out", "--jobs", 2, *only),
        command=["sh", "-c", life, helm_program("3.19.0")],
        cwd=chart,
        env=at_home(os.environ, tmp_path / "home"),
    )
    first, *others = explored.summary["causes"]
    assert (first["severity"], first["findings"]) == ("stuck", ["error-k8s-secrets-update"])
    assert "another operation (install/upgrade/rollback) is in progress" in explored.said
    (no_retry,) = (cause for cause in others if cause["name"].startswith("does-not-retry"))
    assert {"error-k8s-configmaps-get", "error-k8s-configmaps-create"} <= set(no_retry["findings"])
    assert explored.replay("error-k8s-secrets-update", repeats(1)) == repeats(1)


def test_a_careful_boto3_client_has_no_findings(tmp_path):
    command = [sys.executable, "-B", "careful_aws.py"]
    Explored(tmp_path, "--jobs", 4, command=command, cwd=CAREFUL).check_nothing_found(20)


def test_a_careful_kubectl_client_has_no_findings(tmp_path):
    environment = at_home(os.environ, tmp_path / "home") | {"KUBECTL": str(kubectl_program())}
    Explored(
        tmp_path / "out", "--jobs", 2, command=["./careful_k8s.sh"], cwd=CAREFUL, env=environment
    ).check_nothing_found(15)


def test_an_upstream_is_explored_too_and_its_findings_say_so(tmp_path):
    path = f"{moto_folder(tmp_path)}{os.pathsep}{os.environ['PATH']}"

    def explore(habit):
        return Explored(
            *(tmp_path / habit, "--jobs", 2, "--upstream", "aws=moto", "--only", "hidden-*"),
            command=[sys.executable, "-B", "new_role.py", habit],
            cwd=CAREFUL,
            env=os.environ | {"PATH": path},
        )

    explored = explore("hasty")
    assert list(explored.findings) == ["hidden-iam-create-role-from-get-role"], explored.said
    (cause,) = explored.summary["causes"]
    assert cause["upstream"] == "aws"
    for text in [explored.said, (explored.out / cause["report"]).read_text()]:
        assert "rests on how the upstream behaves" in text
    explore("careful").check_nothing_found(least_faults=1)


def test_an_orphaned_security_group_rule_leaves_terraform_stuck(tmp_path):
    name = "lost-ec2-authorize-security-group-ingress"
    folder = prepare(tmp_path / "rule", CAREFUL / "rule", "6.46.0")
    options = [tmp_path / "out", "--only", name, "--jobs", 2]
    explored = Explored(*options, command=[terraform(), *APPLY], cwd=folder)
    assert explored.findings[name]["severity"] == "stuck", explored.said
    assert "InvalidPermission.Duplicate" in "".join(explored.findings[name]["calls"][-2:])


def test_the_guide_on_controllers_works_with_the_real_job_controller(tmp_path):
    manager = program("kubernetes-server", "1.34.3", "kube-controller-manager")
    guide = (ROOT / "docs" / "guides" / "controllers.md").read_text()
    path = [BUILD, manager.parent, kubectl_program().parent]
    assert follow(guide, tmp_path, path, HOME=str(tmp_path), TMPDIR=str(tmp_path)) == [0, 0]
