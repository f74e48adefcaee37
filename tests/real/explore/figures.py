"""Explores real clients in full, checks what has to be found, and prints a table of figures."""

import argparse
import os
import resource
import shutil
import tempfile
from pathlib import Path

from support.explore import Explored
from support.k8s import BUG_FOLDER, at_home, helm_program, kubectl_program
from support.real import program, terraform, terraform_init

SEVERITIES = ["silently wrong", "stuck", "damage", "fails", "recovers"]


def balancer(folder):
    shutil.copy(Path(__file__).with_name("balancer.tf"), folder)
    terraform_init(folder, aws="6.46.0")
    life = '"$0" apply -auto-approve && "$0" destroy -auto-approve'

    def check(explored):
        causes = explored.summary["causes"]
        ranks = [SEVERITIES.index(cause["severity"]) for cause in causes]
        assert len(causes) <= 8 and ranks == sorted(ranks)
        orphan = explored.findings["lost-ec2-authorize-security-group-ingress"]
        assert orphan["severity"] == "stuck"
        assert any(name.endswith("-leak") for name in causes[0]["findings"])

    return [], ["sh", "-c", life, terraform()], check


def helm(folder):
    shutil.copytree(BUG_FOLDER / "charts" / "fixed", folder / "chart")
    life = '"$0" install demo chart -n kube-system && "$0" upgrade demo chart -n kube-system'

    def check(explored):
        causes = explored.summary["causes"]
        assert causes[0]["findings"] == ["error-k8s-secrets-update"]
        assert [cause["name"] for cause in causes].count("does-not-retry") == 1

    return [], ["sh", "-c", life, helm_program("3.19.0")], check


def controller_manager(folder, controllers, life):
    (folder / "stage.yaml").write_text("k8s: {workload_controllers: false}")
    manager = program("kubernetes-server", "1.34.3", "kube-controller-manager")
    flags = f"--controllers={controllers} --leader-elect=false --secure-port=0"
    options = ["stage.yaml", "--controller", f'{manager} --kubeconfig="$KUBECONFIG" {flags}']

    def check(explored):
        explored.check_nothing_found(least_faults=25)

    return options, ["sh", "-c", life, kubectl_program()], check


def deployment(folder):
    create = '"$0" create deployment web --image=web:1 --replicas=2'
    life = f'{create} && "$0" set image deployment/web web=web:2'
    return controller_manager(folder, "deployment,replicaset", life)


def job(folder):
    return controller_manager(folder, "job", '"$0" create job once --image=work')


CASES = {prepare.__name__: prepare for prepare in [balancer, helm, deployment, job]}


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(case, root, jobs):
    folder = root / case
    folder.mkdir()
    options, command, check = CASES[case](folder)
    cpu_before = cpu_seconds()
    explored = Explored(
        *(root / f"{case}-out", *options, "--jobs", jobs),
        command=command,
        cwd=folder,
        env=at_home(os.environ, root / "home"),
        timeout=None,
    )
    summary = explored.summary
    job_seconds = summary["seconds"] * jobs
    row = [case, len(summary["tried"]), summary["runs"], len(summary["causes"])]
    row += [len(explored.findings), f"{summary['seconds']:.0f} s"]
    row += [f"{1 + summary['skipped_seconds'] / job_seconds:.1f}x"]
    row += [f"{(cpu_seconds() - cpu_before) / job_seconds:.0%}"]
    print("|", " | ".join(map(str, row)), "|", flush=True)
    assert summary["complete"], explored.said
    check(explored)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    print("| Client | Faults | Runs | Causes | Findings | Time | Against real time | Cores busy |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as root:
        for case in options.cases:
            measure(case, Path(root), options.jobs)


main()
