"""`raceway explore` on real clients, with no hints."""

import os
import shutil
import sys

from support.aws import APPLY, prepare
from support.explore import Explored
from support.k8s import BUG_FOLDER, at_home, helm_program, kubectl_program
from support.raceway import ROOT, repeats
from support.real import terraform

CAREFUL = ROOT / "tests" / "real" / "explore"
ONE_GROUP = ROOT / "clients" / "elb-tag-race" / "terraform"
TAG_RACE = "hidden-elbv2-create-target-group-from-add-tags"


def test_it_finds_the_tag_race_in_the_last_broken_provider_and_not_in_the_next(tmp_path):
    def explore(version):
        folder = prepare(tmp_path / version, ONE_GROUP, version)
        out = tmp_path / version / "out"
        return Explored(out, "--max-runs", 5, command=[terraform(), *APPLY], cwd=folder), folder

    broken, _ = explore("3.28.0")
    assert "error tagging resource" in broken.said
    assert broken.replay(TAG_RACE, repeats(1)) == repeats(1)

    fixed, folder = explore("3.29.0")
    fault = broken.findings[TAG_RACE]["fault"]
    assert {"fault": fault, "outcome": "tolerated"} in fixed.summary["tried"]
    assert TAG_RACE not in fixed.findings
    assert broken.replay(TAG_RACE, cwd=folder) == 0


def test_it_finds_that_helm_fails_after_a_lost_answer_to_a_create(tmp_path):
    chart = shutil.copytree(BUG_FOLDER / "charts" / "fixed", tmp_path / "chart")
    explored = Explored(
        *(tmp_path / "out", "--jobs", 2),
        command=[helm_program("3.19.0"), "install", "demo", ".", "--namespace=kube-system"],
        cwd=chart,
        env=at_home(os.environ, tmp_path / "home"),
    )
    lost = [name for name in explored.findings if name.startswith("lost-") and "create" in name]
    assert lost, explored.said
    for name in lost:
        assert explored.findings[name]["outcome"] == "failed with damage"
    for name in explored.findings:
        assert explored.replay(name, repeats(1)) == repeats(1)
    # It looks for each of the chart's objects first, and fails alike on all of them.
    assert len([name for name in explored.findings if name.endswith("-get")]) == 1
    assert explored.search_runs <= 5 * len(explored.findings)


def test_a_careful_boto3_client_has_no_findings(tmp_path):
    command = [sys.executable, "-B", "careful_aws.py"]
    Explored(tmp_path, "--jobs", 4, command=command, cwd=CAREFUL).check_nothing_found(20)


def test_a_careful_kubectl_client_has_no_findings(tmp_path):
    environment = at_home(os.environ, tmp_path / "home") | {"KUBECTL": str(kubectl_program())}
    Explored(
        tmp_path / "out", "--jobs", 2, command=["./careful_k8s.sh"], cwd=CAREFUL, env=environment
    ).check_nothing_found(15)
