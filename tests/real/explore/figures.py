"""Measures exploring on real clients, and checks what it has to find."""

import argparse
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.explore import Explored
from support.k8s import BUG_FOLDER, at_home, helm_program
from support.raceway import ROOT, example_client, raceway
from support.real import terraform, terraform_init

ONE_GROUP = (ROOT / "clients" / "elb-tag-race" / "terraform" / "main.tf").read_text()
NEW_GROUP = "hidden-elbv2-create-target-group-from-"


def groups(folder, count):
    counted = ONE_GROUP.replace('"api" {', f'"api" {{\n  count = {count}')
    (folder / "main.tf").write_text(counted.replace('"demo-aint"', '"demo-${count.index}"'))
    terraform_init(folder, aws="3.28.0")
    return [], [terraform(), "apply", "-auto-approve"], [NEW_GROUP + "add-tags"]


def balancer(folder):
    shutil.copy(Path(__file__).with_name("balancer.tf"), folder)
    terraform_init(folder, aws="6.46.0")
    life = '"$0" apply -auto-approve && "$0" destroy -auto-approve'
    group_calls = ["modify-target-group-attributes", "describe-target-groups", "describe-tags"]
    group_calls += ["describe-target-group-attributes", "describe-target-groups-leak"]
    listener_calls = ["describe-listeners", "describe-listener-attributes", "describe-tags"]
    wanted = [NEW_GROUP + call for call in [*group_calls, "register-targets", "create-listener"]]
    wanted += [f"hidden-elbv2-create-listener-from-{call}" for call in listener_calls]
    wanted += ["hidden-elbv2-create-rule-from-describe-tags", "lost-elbv2-create-rule"]
    return [], ["sh", "-c", life, terraform()], wanted


def helm(folder):
    shutil.copytree(BUG_FOLDER / "charts" / "fixed", folder / "chart")
    install = [helm_program("3.19.0"), "install", "demo", "chart", "--namespace=kube-system"]
    return [], install, ["lost-k8s-secrets-create"]


def controller(folder):
    stage = raceway("scenarios", "osb-catalog-race").stdout.partition("\nfaults:")[0]
    (folder / "stage.yaml").write_text(stage)
    wanted = ["stale-k8s-serviceinstances-status-update-from-watch-repeat"]
    return ["stage.yaml"], [example_client("osb-catalog-race", "naive")], wanted


CASES = {
    "group": ("AWS provider 3.28.0, a target group", lambda folder: groups(folder, 1)),
    "groups": ("The same, ten target groups", lambda folder: groups(folder, 10)),
    "balancer": ("AWS provider 6.46.0, a balancer with rules, apply and destroy", balancer),
    "helm": ("Helm 3.19.0, install", helm),
    "controller": ("The naive controller of `osb-catalog-race`", controller),
}


def measure(case, root, jobs, replays):
    title, prepare = CASES[case]
    folder = root / case
    folder.mkdir()
    stage, command, wanted = prepare(folder)
    explored = Explored(
        *(root / f"{case}-out", *stage, "--jobs", jobs),
        command=command,
        cwd=folder,
        env=at_home(os.environ, root / "home"),
        timeout=None,
    )
    found = len(explored.findings)
    known_as = {alias: name for name, each in explored.findings.items() for alias in each["names"]}
    assert set(wanted) <= set(known_as), explored.said
    row = [title, found, explored.summary["runs"], explored.summary["confirming_runs"]]
    row += [f"{explored.search_runs / found:.1f}", f"{explored.summary['seconds'] / found:.1f} s"]
    print("|", " | ".join(map(str, row)), "|", flush=True)

    names = [name for name in {known_as[alias] for alias in wanted} for _ in range(replays)]
    with ThreadPoolExecutor(jobs) as pool:
        passed = list(
            filter(None, pool.map(lambda name: not explored.replay(name) and name, names))
        )
    assert not passed, f"these passed a replay: {passed}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--jobs", type=int, default=4)
    parser.add_argument("--replays", type=int, default=0, help="of each finding that is checked")
    options = parser.parse_args()
    print("| Client | Findings | Runs | Confirming | Other runs a finding | Time a finding |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as root:
        for case in options.cases:
            measure(case, Path(root), options.jobs, options.replays)


main()
