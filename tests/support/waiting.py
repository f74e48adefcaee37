"""Real clients that mostly wait, for the tests and the benchmark of fast-forwarding.

Each function readies a folder, and returns the work to do in it.
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from support import real
from support.aws import prepare_fixture
from support.k8s import at_home, helm_program
from support.raceway import ROOT, raceway

NEVER_ACTIVE = "faults: [{match: elbv2.CreateLoadBalancer, settle: forever}]"

SUBNETS = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
WAITER = f"""
import boto3
elb = boto3.client("elbv2")
elb.create_load_balancer(Name="web", Subnets={SUBNETS})
elb.get_waiter("load_balancer_available").wait(Names=["web"])
"""


class Work(NamedTuple):
    folder: Path
    script: str
    says: str  # what the client prints if the work went as it does in real time
    client_seconds: int  # the least that it takes in real time
    scenario: str = "{}"


class Times(NamedTuple):
    client: float
    wall: float
    cpu: float


def terraform(folder, *verbs):
    script = "; ".join(f"{real.terraform()} {verb} -auto-approve -no-color" for verb in verbs)
    folder = prepare_fixture(folder, "alb", "6.46.0")
    network = {"vpc": "vpc-0123456789abcdef0", "subnets": SUBNETS}
    (folder / "terraform.tfvars.json").write_text(json.dumps(network))
    return folder, script


def apply_and_destroy(folder):
    return Work(*terraform(folder, "apply", "destroy"), "5 destroyed", 60)


def terraform_timeout(folder):
    says = "(last state: 'provisioning', timeout: 10m0s)"
    return Work(*terraform(folder, "apply"), says, 600, NEVER_ACTIVE)


def helm_timeout(folder):
    helm = helm_program("3.19.0")
    subprocess.run([helm, "create", folder / "web"], check=True, capture_output=True)
    script = f"{helm} install web ./web --wait"
    scenario = "faults: [{match: k8s.deployments.create, settle: forever}]"
    return Work(folder, script, "INSTALLATION FAILED: context deadline exceeded", 300, scenario)


def waiter_timeout(folder):
    (folder / "waiter.py").write_text(WAITER)
    return Work(folder, f"{sys.executable} waiter.py", "Max attempts exceeded", 585, NEVER_ACTIVE)


def ticker(folder):
    source = ROOT / "tests" / "real" / "fast_forward" / "ticker.go"
    subprocess.run(["go", "build", "-o", folder / "ticker", source], check=True)
    return Work(folder, "./ticker", "2400 ticks", 600)


def controller_manager(folder):
    """It exits if it fails to renew its lease for ten seconds."""
    program = real.program("kubernetes-server", "1.34.3", "kube-controller-manager")
    script = f"""timeout 600 {program} --kubeconfig "$KUBECONFIG" --secure-port 0 2>log ||
        echo "status $?, leases: $(grep -c 'uccessfully acquired lease' log)" """
    return Work(folder, script, "status 124, leases: 1", 600)


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def perform(work, fast_forward=True):
    """Returns the times in seconds."""
    (work.folder / "scenario.yaml").write_text(work.scenario)
    options = ["--report", "report", *(["--fast-forward"] if fast_forward else [])]
    began, cpu_before = time.perf_counter(), children_cpu_seconds()
    done = raceway(
        *("run", "scenario.yaml", *options, "--", "sh", "-ec", work.script),
        cwd=work.folder,
        env=at_home(os.environ, work.folder / "home"),
    )
    wall, cpu = time.perf_counter() - began, children_cpu_seconds() - cpu_before
    assert work.says in " ".join((done.stdout + done.stderr).split()), done.stdout + done.stderr
    verdict = json.loads((work.folder / "report" / "verdict.json").read_text())
    client = verdict["fast_forward"]["client_ms"] / 1000 if fast_forward else wall
    assert client >= work.client_seconds, done.stderr
    return Times(client, wall, cpu)
