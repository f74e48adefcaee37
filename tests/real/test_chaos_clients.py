"""Real clients that retry live through the chaos presets."""

import json
import re
import sys

import pytest
from support.aws import APPLY, prepare
from support.k8s import helm_program
from support.raceway import ROOT, raceway
from support.real import terraform

CHART = ROOT / "tests" / "real" / "library" / "k8s-quota-conflict" / "chart"
ONE_GROUP = ROOT / "clients" / "elb-tag-race" / "terraform"

# The SDK's own three attempts cope with throttling and lost replies. Stale reads are left to the
# caller, and a delete that cannot see its group does nothing.
GROUPS = """
import boto3, botocore.config, concurrent.futures

client = boto3.client("elbv2", config=botocore.config.Config(retries={"mode": "standard"}))

def live(name):
    made = client.create_target_group(Name=name, Protocol="TCP", Port=80, VpcId="vpc-1")
    arn = made["TargetGroups"][0]["TargetGroupArn"]
    for _ in range(3):
        try:
            client.describe_target_groups(Names=[name])
            return client.delete_target_group(TargetGroupArn=arn)
        except client.exceptions.TargetGroupNotFoundException:
            pass
    raise TimeoutError(name)

list(concurrent.futures.ThreadPoolExecutor(10).map(live, [f"group-{n}" for n in range(20)]))
"""


def fired(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return sum(map(int, re.findall(r"fired (\d+) time", done.stderr)))


@pytest.mark.parametrize("preset", ["chaos-lag", "chaos-throttle", "chaos-lost-replies"])
def test_boto3(tmp_path, preset):
    options = ("--seed", 1, "--report", tmp_path)
    assert fired(raceway("run", preset, *options, "--", sys.executable, "-c", GROUPS)) > 3
    assert json.loads((tmp_path / "verdict.json").read_text())["leftovers"] == []


def test_helm_waits_out_throttling():
    install = (helm_program("3.19.0"), "install", "web", CHART)
    assert fired(raceway("run", "chaos-throttle", "--seed", 1, "--", *install)) > 0


@pytest.mark.parametrize(("how", "status"), [("close", 0), ("reset", 1)])
def test_an_old_aws_provider_retries_after_a_close_and_not_after_a_reset(tmp_path, how, status):
    folder = prepare(tmp_path, ONE_GROUP, "3.28.0")
    rule = {"match": "elbv2.CreateTargetGroup", "cut": {"at": "after", "how": how}}
    (folder / "scenario.yaml").write_text(json.dumps({"faults": [rule]}))
    done = raceway("run", "scenario.yaml", "--", terraform(), *APPLY, cwd=folder)
    assert done.returncode == status, done.stdout + done.stderr
    assert ("connection reset" in " ".join(done.stderr.split())) == (how == "reset")
