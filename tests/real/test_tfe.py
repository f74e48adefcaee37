"""Real Terraform plans against the stand-in for Terraform Enterprise.

Terraform spends most of a plan asleep, so each test runs its releases and backends side by side.
"""

import concurrent.futures
import contextlib
import itertools
import shutil
import subprocess

from support import real
from support.raceway import ROOT, raceway
from support.tls import EXPIRED, STALE_BUNDLE, append_new_root, await_lines

BUG_FOLDER = ROOT / "clients" / "tfe-stale-bundle" / "terraform"
CASES = list(itertools.product(["1.5.7", "1.15.5"], ["remote", "cloud"]))
WAITING = "Waiting for cost estimate to complete..."


class Project:
    def __init__(self, root, version, backend):
        self.program = real.program("terraform", version, "terraform")
        self.folder = shutil.copytree(BUG_FOLDER / backend, root / f"{version}-{backend}")

    def environment(self, sealed):
        return {**sealed, "HOME": str(self.folder), "TF_CLI_CONFIG_FILE": ""}

    def run(self, scenario, script):
        """The script's `$0` is Terraform."""
        command = ["run", *scenario, "--", "sh", "-ec", script, self.program]
        return raceway(*command, cwd=self.folder, env=self.environment({"PATH": "/usr/bin:/bin"}))

    @contextlib.contextmanager
    def plan_until_stuck(self, server):
        options = {"cwd": self.folder, "env": self.environment(server.env), "text": True}
        subprocess.run([self.program, "init"], check=True, stdout=subprocess.DEVNULL, **options)
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen([self.program, "plan", "-no-color"], **pipes, **options) as plan:
            try:
                assert any("The plan has finished" in line for line in plan.stdout)
                assert any(WAITING in line for line in plan.stdout)
                yield plan
            finally:
                plan.kill()


def for_each_case(root, check):
    with concurrent.futures.ThreadPoolExecutor(len(CASES)) as pool:
        list(pool.map(check, [Project(root, *case) for case in CASES]))


def test_with_no_scenario_a_plan_runs_straight_through(tmp_path):
    def check(project):
        result = project.run([], '"$0" init && "$0" plan -no-color')
        assert result.returncode == 0, result.stderr
        assert "The policy check has passed" in result.stdout
        assert WAITING not in result.stdout

    for_each_case(tmp_path, check)


def test_a_plan_waits_on_its_cost_estimate_until_the_bundle_is_mended(tmp_path, serve):
    servers = [serve(STALE_BUNDLE) for _ in CASES]

    def check(project):
        server = servers.pop()
        with project.plan_until_stuck(server) as plan:
            polls = await_lines(server, 2, call="tfe.cost_estimates.get")
            assert {poll["detail"]["reason"] for poll in polls} == {EXPIRED}
            assert plan.poll() is None
            assert not server.verdict()["passed"]
            append_new_root(server, "internal")
            assert "The policy check has passed" in plan.stdout.read()
            assert plan.wait() == 0
        assert server.verdict()["passed"]

    for_each_case(tmp_path, check)


def test_a_plan_fails_with_its_run(tmp_path):
    faults = {
        "remote": "{match: tfe.runs.create, settle: {outcome: failed, message: No luck.}}",
        "cloud": "{match: tfe.cost_estimates.get, interleave: {call: tfe.runs.cancel}}",
    }

    def plan(backend):
        project = Project(tmp_path, "1.15.5", backend)
        (project.folder / "s.yaml").write_text(f"{STALE_BUNDLE}faults: [{faults[backend]}]")
        return project.run(["s.yaml"], '"$0" init && "$0" plan -no-color')

    with concurrent.futures.ThreadPoolExecutor() as pool:
        errored, canceled = pool.map(plan, faults)
    assert (errored.returncode, canceled.returncode) == (1, 1)
    assert "Error: No luck." in errored.stdout
    assert "Cost Estimation canceled" in canceled.stderr


def test_an_apply_is_refused_rather_than_pretended(tmp_path):
    result = Project(tmp_path, "1.15.5", "cloud").run([], '"$0" init && "$0" apply -auto-approve')
    assert result.returncode == 1
    assert "Insufficient rights to apply changes" in result.stderr


def test_a_backend_on_another_host_is_not_reached(tmp_path):
    project = Project(tmp_path, "1.5.7", "remote")
    result = project.run([], '"$0" init -backend-config=hostname=tfe.example.invalid')
    assert result.returncode == 1
    assert "refused a connection to tfe.example.invalid" in result.stderr
