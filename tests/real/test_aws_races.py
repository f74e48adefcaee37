"""Races that released versions of Terraform's AWS provider lose."""

import json
import re

import pytest
from support.aws import APPLY, CONFIGURATIONS, prepare
from support.raceway import ROOT, busy_cores, raceway, repeats
from support.real import terraform

ONE_GROUP = ROOT / "clients" / "elb-tag-race" / "terraform"
ARN = r"arn:aws:elasticloadbalancing:[a-z0-9-]+:0{12}:targetgroup/([a-z-]+)/[0-9a-f]{16}"
SYMPTOM = re.compile(
    rf"error updating LB Target Group \(({ARN})\) tags: error tagging resource \(\1\): "
    r"TargetGroupNotFound: Target groups '\1' not found"
)


def check_tag_race(folder, version, groups):
    """3.28.0 fails on every group in every run, and 3.29.0 never; each with one fingerprint."""
    runs = repeats(2)
    buggy = version == "3.28.0"
    pin = ["--expect-failure", "error tagging resource"] if buggy else []
    done = raceway(
        *("run", "elb-tag-race", "--repeat", runs, *pin, "--", terraform(), *APPLY),
        cwd=folder,
        timeout=120 * runs,
    )
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    failed = sorted(name for _, name in SYMPTOM.findall(" ".join(output.split())))
    assert failed == (sorted(groups * runs) if buggy else [])
    assert len(set(re.findall(r"fingerprint ([0-9a-f]{16})", output))) == 1
    assert "1 distinct fingerprint" in output


@pytest.mark.parametrize("version", ["3.28.0", "3.29.0"])
def test_the_tag_race_tells_the_last_broken_provider_from_the_first_fixed(tmp_path, version):
    check_tag_race(prepare(tmp_path, ONE_GROUP, version), version, ["demo-aint"])


@pytest.mark.parametrize("version", ["3.28.0", "3.29.0"])
def test_the_tag_race_holds_for_three_groups_at_once_on_busy_cores(tmp_path, version):
    folder = prepare(tmp_path, CONFIGURATIONS / "three-groups", version)
    with busy_cores():
        check_tag_race(folder, version, ["demo-aint", "demo-aext", "demo-sint"])


def test_a_scenario_file_makes_a_current_provider_see_a_group_and_then_miss_it(tmp_path):
    folder = prepare(tmp_path, CONFIGURATIONS / "seen-then-missing", "6.46.0")
    report = tmp_path / "report"
    done = raceway(
        "run", "scenario.yaml", "--report", report, "--", terraform(), *APPLY, cwd=folder
    )
    assert done.returncode == 1, done.stdout + done.stderr
    symptom = rf"reading ELBv2 Target Group \({ARN}\): couldn't find resource"
    assert re.search(symptom, " ".join(done.stderr.split())), done.stderr
    journal = [json.loads(line) for line in (report / "journal.jsonl").read_text().splitlines()]
    looks = [line["status"] for line in journal if line["call"] == "elbv2.DescribeTargetGroups"]
    assert looks == [400, 200, 400]  # before the create, seen, missing again


def hidden_from(operation):
    return [{"lag": {"from": f"elbv2.{operation}", "calls": 1}}]


FAILED_ANSWER = {"reply": {"error": "InternalFailure", "commit": True}}
CONFLICT = {"duplicate": True, "reply": {"error": "duplicate"}}


@pytest.mark.parametrize(
    ("rules", "symptom", "in_state"),
    [
        (
            hidden_from("ModifyTargetGroupAttributes"),
            "Error modifying Target Group Attr",
            "tainted",
        ),
        (hidden_from("DescribeTargetGroups"), "Provider produced inconsistent result", None),
        ([FAILED_ANSWER], None, "sound"),
        ([FAILED_ANSWER, CONFLICT], "DuplicateTargetGroupName", None),
    ],
)
def test_other_faults_on_a_new_group_taint_or_orphan_it(tmp_path, rules, symptom, in_state):
    folder = prepare(tmp_path, ONE_GROUP, "3.28.0")
    faults = [{"match": "elbv2.CreateTargetGroup", **rule} for rule in rules]
    (folder / "scenario.yaml").write_text(json.dumps({"faults": faults}))
    pin = ["--expect-failure", symptom] if symptom else []
    done = raceway("run", "scenario.yaml", *pin, "--", terraform(), *APPLY, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    resources = json.loads((folder / "terraform.tfstate").read_text())["resources"]
    kept = [each.get("status", "sound") for resource in resources for each in resource["instances"]]
    assert kept == ([in_state] if in_state else [])
