"""The chart that renders one binding twice, under real Helm and Terraform's helm provider."""

import json
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from support.k8s import (
    BUG_FOLDER,
    HELM_3,
    HELM_4,
    HELM_PROVIDERS,
    at_home,
    helm_program,
    initialise,
)
from support.raceway import raceway, repeats
from support.real import terraform

BUG = BUG_FOLDER.name
BINDING = "demo-operator-kube-system"
TWICE = "No binding is created twice."
RUNS = repeats(2)

BUGGY = [("helm", each) for each in HELM_3] + [("provider", each) for each in HELM_PROVIDERS]


def clients(*which):
    return pytest.mark.parametrize("client", which, indirect=True, ids="-".join)


@dataclass
class Client:
    """Writes shell commands for one release, and runs them under the scenario."""

    folder: Path
    kind: str
    helm: Path | None

    def deploy(self, verb, chart="naive", operator="true"):
        if self.helm:
            values = f"operator.create={operator},operator.bindingKind={self.kind}"
            return self.command(verb, "demo", f"charts/{chart}", "--set", values)
        values = [f"chart=../charts/{chart}", f"operator={operator}", f"binding_kind={self.kind}"]
        return self.command("apply", *(f"-var={value}" for value in values))

    def remove(self):
        return self.command("uninstall", "demo") if self.helm else self.command("destroy")

    def command(self, verb, *arguments):
        if self.helm:
            return shlex.join([str(self.helm), verb, *arguments, "--namespace=kube-system"])
        quiet = ["-auto-approve", "-input=false", "-no-color"]
        return shlex.join([str(terraform()), verb, *quiet, *arguments])

    def run(self, *commands, fails=False):
        """Returns the output of all runs on one line, and each run's journal."""
        reports = self.folder.parent / "reports"
        done = raceway(
            *("run", BUG, "--repeat", RUNS, "--report", reports),
            *("--", "sh", "-c", " && ".join(commands)),
            cwd=self.folder,
            env=at_home(os.environ, self.folder.parent / "home"),
            timeout=300 * RUNS,
        )
        output = done.stdout + done.stderr
        assert done.returncode == fails, output
        assert f"raceway: {RUNS if fails else 0} of {RUNS} run" in output
        journals = [
            [json.loads(line) for line in path.read_text().splitlines()]
            for path in reports.rglob("journal.jsonl")
        ]
        assert len(journals) == RUNS
        return " ".join(output.split()), journals

    def binding_writes(self, journal):
        """Such as "create 201"."""
        return [
            f"{verb} {line['status']}"
            for line in journal
            for resource, _, verb in [line["call"].rpartition(".")]
            if resource == f"k8s.{self.kind.lower()}s" and verb not in ("get", "list", "watch")
        ]


@pytest.fixture(params=["RoleBinding", "ClusterRoleBinding"])
def kind(request):
    return request.param


@pytest.fixture
def client(request, kind, tmp_path):
    tool, version = request.param
    folder = shutil.copytree(BUG_FOLDER, tmp_path / BUG)
    if tool == "helm":
        return Client(folder, kind, helm_program(version))
    return Client(initialise(folder / "terraform", helm=version), kind, None)


def revisions(journal):
    """The numbers of the release Secrets that Helm created."""
    made = [line["object"] for line in journal if line["call"] == "k8s.secrets.create"]
    return [int(name.rpartition(".v")[2]) for name in made]


def check_install_fails(client, command):
    error = f'{client.kind.lower()}s.rbac.authorization.k8s.io "{BINDING}" already exists'
    output, journals = client.run(command, fails=True)
    assert output.count(error) == output.count(TWICE) == RUNS
    assert len(re.findall(rf"error AlreadyExists for [a-z ]*\S*{BINDING} \(call", output)) == RUNS
    for journal in journals:
        assert client.binding_writes(journal) == ["create 201", "create 409"]


@clients(*BUGGY)
def test_an_install_fails_and_the_verdict_names_the_cause(client):
    check_install_fails(client, client.deploy("install"))


@clients(*BUGGY)
def test_an_upgrade_fails_and_then_passes(client):
    upgrade = client.deploy("upgrade")
    output, journals = client.run(
        client.deploy("install", operator="false"), f"! {upgrade}", upgrade
    )
    assert output.count(f'no {client.kind} with the name "{BINDING}" found') == RUNS
    for journal in journals:
        # The server refuses nothing: the error is Helm's own.
        writes = client.binding_writes(journal)
        assert writes[0] == "create 201"
        assert set(writes[1:]) <= {"patch 200"}
        assert revisions(journal) == [1, 2, 3]


@clients(*BUGGY, ("helm", HELM_4))
def test_the_fixed_chart_passes_an_upgrade_an_uninstall_and_a_new_install(client):
    _, journals = client.run(
        client.deploy("install", "fixed", operator="false"),
        client.deploy("upgrade", "fixed"),
        client.remove(),
        client.deploy("install", "fixed"),
    )
    made = "patch 201" if client.helm == helm_program(HELM_4) else "create 201"
    for journal in journals:
        assert client.binding_writes(journal) == [made, "delete 200", made]


@clients(("helm", HELM_4))
def test_helm_4_applies_both_copies_and_passes(client):
    upgrade = client.deploy("upgrade")
    output, journals = client.run(
        client.deploy("install"), client.deploy("upgrade", operator="false"), upgrade, upgrade
    )
    assert output.count("resource exists on cluster but not in original release") == RUNS
    for journal in journals:
        applies = [write for write in client.binding_writes(journal) if write.startswith("patch")]
        assert applies == ["patch 201", "patch 200"] * 2 + ["patch 200"] * 2


@clients(("helm", HELM_4))
def test_helm_4_fails_too_without_server_side_apply(client):
    check_install_fails(client, client.deploy("install") + " --server-side=false")
