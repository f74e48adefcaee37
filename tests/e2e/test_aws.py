"""The tagging race with the example clients, and what a command is told of AWS."""

import graphlib
import os
import re

import pytest
from support.raceway import ROOT, example_client, raceway

BUG = "elb-tag-race"


def test_the_naive_client_fails_every_time_with_one_fingerprint():
    symptom = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()
    naive = example_client(BUG, "naive")
    done = raceway("run", BUG, "--repeat", 3, "--expect-failure", symptom, "--", naive)
    assert done.returncode == 0, done.stderr
    assert "3 of 3 runs failed" in done.stderr
    assert "1 distinct fingerprint" in done.stderr


def test_the_fixed_client_meets_the_same_fault_and_passes():
    done = raceway("run", BUG, "--", example_client(BUG, "fixed"))
    assert done.returncode == 0, done.stderr
    assert "elbv2.AddTags on demo-aint -> 400 TargetGroupNotFound" in done.stderr


@pytest.mark.parametrize("form", ["naive", "fixed"])
def test_both_clients_pass_without_the_fault(form):
    done = raceway("run", "--", example_client(BUG, form))
    assert done.returncode == 0, done.stderr
    assert "tagged it" in done.stdout


def test_nothing_inherited_leads_to_a_real_account():
    names = (
        "AWS_PROFILE AWS_SESSION_TOKEN AWS_ACCESS_KEY_ID AWS_ENDPOINT_URL_STS AWS_CONFIG_FILE "
        "AWS_WEB_IDENTITY_TOKEN_FILE AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_CREDENTIAL_FILE "
        "BOTO_CONFIG BOTO_PATH TF_AWS_STS_ENDPOINT EC2_ACCESS_KEY"
    )
    inherited = dict.fromkeys(names.split(), "the-real-one")
    script = 'env && wc -c "$AWS_CONFIG_FILE" "$AWS_SHARED_CREDENTIALS_FILE" "$BOTO_CONFIG"'
    done = raceway("run", "--", "sh", "-c", script, env=os.environ | inherited)
    assert done.returncode == 0, done.stderr
    assert "the-real-one" not in done.stdout
    assert done.stdout.split()[-2:] == ["0", "total"]


def test_no_two_modules_include_each_other():
    """A module is a .c file and its header. The proxy stands on the API that names it."""
    includes = {}
    for path in (ROOT / "server" / "apis" / "aws").rglob("*.[ch]"):
        module = str(path.relative_to(ROOT / "server").with_suffix(""))
        headers = re.findall(r'#include "(apis/aws/.*)\.h"', path.read_text())
        includes.setdefault(module, set()).update(set(headers) - {module})
    includes["apis/aws/aws"].remove("apis/aws/upstream/proxy")
    assert "apis/aws/ec2/entity" in graphlib.TopologicalSorter(includes).static_order()
