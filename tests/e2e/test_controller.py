"""`--controller` and `restart`, under `run` and under `explore`."""

import json
import os
import subprocess

import pytest
from support.explore import Explored
from support.raceway import BUILD, ROOT, raceway, repeats

CRD = ROOT / "tests" / "controllers" / "widgets.yaml"
SCRIPT = ROOT / "tests" / "e2e" / "explore" / "controller.sh"
CREATE = """curl -sf $RACEWAY_URL/apis/example.test/v1/namespaces/default/widgets --json \
    '{"apiVersion": "example.test/v1", "kind": "Widget", "metadata": {"name": "w"}}'"""
GET_SECRET = "curl -sf $RACEWAY_URL/api/v1/namespaces/default/secrets/w"


def program(name):
    return BUILD / "tests" / "controllers" / name


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def run(folder):
    def play(controller, command="true", scenario="{}", *more):
        (folder / "s.yaml").write_text(scenario)
        options = ["--apply", CRD, "--report", "report", "--controller", controller, *more]
        done = raceway("run", "s.yaml", *options, "--", "sh", "-c", command, cwd=folder)
        verdict = folder / "report" / "verdict.json"
        return done, json.loads(verdict.read_text()) if verdict.exists() else None

    return play


@pytest.fixture
def explore(folder):
    def search(controller, *options, command=CREATE):
        options = ["--jobs", 2, "--apply", CRD, "--controller", controller, *options]
        return Explored(folder.parent / "out", *options, command=["sh", "-c", command], cwd=folder)

    return search


@pytest.mark.parametrize(
    ("name", "cause", "findings"),
    [
        ("duplicate_child", "repeats-lost-write-silent", ["lost-k8s-configmaps-create-leak"]),
        (
            "forgotten_child",
            "crash-silent",
            ["crash-after-k8s-configmaps-create-gap", "crash-before-k8s-secrets-create-gap"],
        ),
        ("stale_cache", "stale-cache-silent", ["stale-k8s-configmaps-create-from-watch-differs"]),
    ],
)
def test_each_controller_gives_its_own_cause_and_its_twin_none(explore, name, cause, findings):
    for _ in range(repeats(1)):
        explore(f"{program(name)} fixed").check_nothing_found(least_faults=8)
        explored = explore(f"{program(name)} naive")
        found = {each["name"]: each["findings"] for each in explored.summary["causes"]}
        assert found == {cause: findings}, explored.said
        assert "k8s.widgets.create" not in json.dumps(explored.summary["tried"])

    def replay(form):
        variables = {"CONTROLLER": f"{program(name)} {form}", "COMMAND": CREATE}
        line = explored.findings[findings[0]]["replay"]
        return subprocess.run(["sh", "-c", line], env=os.environ | variables).returncode

    assert (replay("naive"), replay("fixed")) == (123, 0)


def test_the_user_sees_the_controllers_work_with_no_wait(run):
    slow = "faults: [{match: k8s.secrets.create, caller: controller, hold: 3m}]"
    done, verdict = run(program("forgotten_child"), f"{CREATE} && {GET_SECRET}", slow)
    assert done.returncode == 0, done.stderr
    assert verdict["controller"] == {"at_rest": True, "starts": 1, "exits": 0}


def test_in_real_time_too_and_the_verdict_says_how_long_it_waited(run):
    """The wait before the verdict takes 30 seconds."""
    command = f"{CREATE} && {GET_SECRET}"
    done, verdict = run(program("forgotten_child"), command, "{}", "--real-time")
    assert done.returncode == 0, done.stderr
    assert verdict["controller"] == {"at_rest": True, "starts": 1, "exits": 0}
    assert "fast_forward" not in verdict
    assert "In real time, Raceway waits only 30 seconds" in done.stderr


@pytest.mark.parametrize(("when", "status"), [("before", 0), ("after", 22)])
def test_restart_kills_the_controller_at_a_call(run, when, status):
    scenario = f"faults: [{{match: k8s.configmaps.create, restart: {when}}}]"
    done, verdict = run(program("forgotten_child"), f"{CREATE} && {GET_SECRET}", scenario)
    assert (done.returncode, verdict["controller"]["starts"]) == (status, 2), done.stderr
    assert f"The controller was restarted just {when} k8s.configmaps.create" in verdict["cause"]


def test_restart_at_a_call_of_the_users_leaves_that_call_alone(run):
    scenario = "faults: [{match: k8s.widgets.create, restart: before}]"
    done, verdict = run(program("forgotten_child"), f"{CREATE} && {GET_SECRET}", scenario)
    assert (done.returncode, verdict["controller"]["starts"]) == (0, 2), done.stderr


def test_restart_needs_a_controller(folder):
    (folder / "s.yaml").write_text("faults: [{match: k8s.*, restart: after, optional: true}]")
    done = raceway("run", "s.yaml", "--", "true", cwd=folder)
    assert (done.returncode, "needs run with --controller" in done.stderr) == (125, True)


@pytest.mark.parametrize(
    ("controller", "status", "said"),
    [
        (f"{SCRIPT} only_renews_a_lease", 0, "1 of 1 expectation held"),
        (f"{SCRIPT} flaps", 123, "k8s.configmaps keep changing"),
        (f"{SCRIPT} keeps_exiting", 123, "it keeps exiting"),
        ("no-such-program", 125, "exited with status 127 before it made any call"),
        ("sleep infinity", 125, "the controller made no call"),
    ],
)
def test_rest(run, controller, status, said):
    done, _ = run(controller)
    assert (done.returncode, said in done.stderr) == (status, True), done.stderr


def test_a_lag_on_every_heartbeat_does_not_keep_it_from_rest(run):
    scenario = "faults: [{match: k8s.leases.create, times: always, lag: 1m, optional: true}]"
    done, _ = run(f"{SCRIPT} only_renews_a_lease", scenario=scenario)
    assert done.returncode == 0, done.stderr


def test_never_coming_to_rest_is_a_finding(explore):
    explored = explore(f"{SCRIPT} flaps_after_an_error", command="true")
    finding = explored.findings["error-k8s-configmaps-list-hang"]
    assert finding["symptom"] == "The controller never comes to rest."


@pytest.mark.parametrize("habit", ["retries_after_five_minutes", "exits_after_an_error"])
def test_a_controller_may_take_its_time_or_exit(explore, habit):
    explored = explore(f"{SCRIPT} {habit}", "--only", "error-*-create", command="true")
    explored.check_nothing_found(least_faults=1)
    assert not explored.summary["flaky"]
