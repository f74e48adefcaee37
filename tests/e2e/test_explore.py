"""`raceway explore` on the example clients and on curl."""

import json
import os
import pty
import select
import signal
import subprocess
import sys

import pytest
from support.explore import Explored
from support.raceway import RACEWAY, ROOT, example_client, raceway, repeats

BROKER = ROOT / "tests" / "e2e" / "explore" / "broker.sh"
HABITS = BROKER.with_name("habits.sh")
NAIVE, FIXED = (example_client("elb-tag-race", form) for form in ("naive", "fixed"))
TAG_RACE = "hidden-elbv2-create-target-group-from-add-tags"

# Sends a request until it gets an answer below 500, and prints that answer.
KUBE = """
kube() {
  path=$1; shift
  until answer=$(curl -s "$RACEWAY_URL$path" "$@") &&
    case $answer in *'"code":503'*) false ;; esac; do :; done
  printf %s "$answer"
}
maps=/api/v1/namespaces/default/configmaps
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def explore(folder):
    def run(*arguments, command):
        return Explored(folder.parent / "out", "--jobs", 2, *arguments, command=command, cwd=folder)

    return run


def test_a_finding_fails_the_naive_client_and_passes_the_fixed_one(explore):
    explored = explore(command=[NAIVE])
    assert explored.status == 1
    assert explored.findings[TAG_RACE]["outcome"] == "failed cleanly"
    assert explored.findings[TAG_RACE]["severity"] == "recovers"
    assert "> error tagging resource: TargetGroupNotFound" in explored.said
    assert (explored.out / explored.findings[TAG_RACE]["timeline"]).exists()
    assert TAG_RACE in (explored.out / "index.html").read_text()
    assert explored.replay(TAG_RACE, 10) == 10
    assert explored.replay(TAG_RACE, command=[FIXED]) == 0


def test_it_finds_the_naive_controllers_duplicate_provision(explore, folder):
    stage = raceway("scenarios", "osb-catalog-race").stdout.partition("\nfaults:")[0]
    (folder / "stage.yaml").write_text(stage)
    naive, fixed = (example_client("osb-catalog-race", form) for form in ("naive", "fixed"))
    explored = explore("stage.yaml", "--jobs", 4, command=[naive])
    name = "stale-k8s-serviceinstances-status-update-from-watch-repeat"
    assert explored.findings[name]["outcome"] == "succeeded wrongly", explored.said
    assert explored.summary["confirming_runs"] >= 4
    assert "osb.provision" in explored.findings[name]["damage"][0]
    assert explored.replay(name, repeats(2)) == repeats(2)
    assert explored.replay(name, command=[fixed]) == 0


def test_a_careful_broker_client_has_no_findings(explore):
    explore(command=[BROKER]).check_nothing_found(least_faults=14)


@pytest.mark.parametrize(
    "habit",
    [
        "reconciles",
        "starts_over",
        "starts_over_under_new_names",
        "refers_to_its_second_try",
        "tears_down_and_rebuilds",
        "watches_after_writing",
    ],
)
def test_other_ways_to_be_correct_have_no_findings_either(explore, habit):
    explore(command=[HABITS, habit]).check_nothing_found(least_faults=4)


def test_a_hasty_one_breaks_duties_and_no_file_holds_its_parameters(explore):
    explored = explore("--jobs", 4, command=[BROKER, "hasty"])
    silent = {name for name, each in explored.findings.items() if "wrongly" in each["outcome"]}
    assert {"error-osb-unbind-breach", "error-osb-bind-gap"} <= silent, explored.said
    for name in silent:
        assert (explored.replay(name), explored.replay(name, command=[BROKER])) == (1, 0)
    for path in explored.out.rglob("*.*"):
        assert "canary" not in path.read_text()


def test_another_writer_and_a_kind_that_the_client_adds(explore):
    crd = {
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"plural": "widgets", "kind": "Widget"},
            "versions": [
                {"name": "v1", "served": True, "storage": True}
                | {"schema": {"openAPIV3Schema": {"type": "object"}}}
            ],
        },
    }
    script = f"""{KUBE}
        widgets=/apis/example.com/v1/widgets
        kube /apis/apiextensions.k8s.io/v1/customresourcedefinitions --json '{json.dumps(crd)}'
        kube $widgets --json '{{"apiVersion": "example.com/v1", "kind": "Widget",
                               "metadata": {{"name": "w", "labels": {{"a": "old"}}}}}}'
        kube $widgets/w -X PUT --json "$(kube $widgets/w | sed s/old/new/)"
    """
    explored = explore(command=["sh", "-c", script])
    assert list(explored.findings) == ["rival-k8s-widgets-update-differs"], explored.said
    assert explored.replay("rival-k8s-widgets-update-differs") == 1


def test_overlapping_calls_are_tried_in_the_other_order(explore):
    # Both are sent at once, and the patch is lost if the replacement comes second.
    script = f"""{KUBE}
        kube $maps --json '{{"metadata": {{"name": "a"}}}}'
        curl -sf --parallel --parallel-immediate \\
            -X PUT $RACEWAY_URL$maps/a \\
            --json '{{"metadata": {{"name": "a"}}, "data": {{"k": "v"}}}}' --next \\
            -X PATCH $RACEWAY_URL$maps/a \\
            -H 'Content-Type: application/merge-patch+json' -d '{{"data": {{"l": "w"}}}}'
    """
    explored = explore(command=["sh", "-c", script])
    name = "swap-k8s-configmaps-update-with-configmaps-patch-differs"
    assert "data.l" in explored.findings[name]["damage"][0], explored.said
    assert explored.replay(name, 3) == 3


def test_a_client_that_creates_an_object_anew_must_not_lose_its_fields(explore):
    script = f"""{KUBE}
        named='"metadata": {{"name": "a"}}'
        curl -sf $RACEWAY_URL$maps --json "{{$named"', "data": {{"k": "v"}}}}' && exit
        kube $maps/a -X DELETE
        kube $maps --json "{{$named}}"
    """
    explored = explore("--max-runs", 6, "--jobs", 1, command=["sh", "-c", script])
    damage = explored.findings["lost-k8s-configmaps-create-differs"]["damage"]
    assert damage == ["Config map default/a differs from a clean run in data.k."]


def test_an_awkward_name_is_told_as_it_is_and_still_picks_its_object(explore):
    name = "a*[b]?\\: #\n" + "x" * 600
    script = f"""{KUBE}
        curl --json "$0" \\
            $RACEWAY_URL/apis/rbac.authorization.k8s.io/v1/clusterroles || :
    """
    explored = explore(command=["sh", "-c", script, json.dumps({"metadata": {"name": name}})])
    (finding,) = explored.findings.values()
    assert finding["damage"] == [f"Cluster role {name} is missing."]
    assert explored.replay(finding["name"]) == 1
    careful = f'{KUBE} kube /apis/rbac.authorization.k8s.io/v1/clusterroles --json "$0"'
    assert explored.replay(finding["name"], command=["sh", "-c", careful, explored.command[3]]) == 0


def test_a_failure_after_the_client_has_got_over_the_fault_is_confirmed_more_often(explore):
    script = "get() { curl -sf $RACEWAY_URL/api/v1/secrets; }; get || { get; exit 1; }"
    explored = explore(command=["sh", "-c", script])
    assert list(explored.findings) == ["error-k8s-secrets-list"]
    assert explored.summary["confirming_runs"] == 4


@pytest.mark.parametrize(
    ("after_an_error", "options", "hangs"),
    [
        ("sleep 3600; get", ["--timeout", "1m"], False),
        ("sleep infinity", ["--timeout", "1h"], True),
        ("curl -s $RACEWAY_URL/version?[1-9999999] >/dev/null", ["--timeout", "1h"], True),
        ("sleep 3600", ["--timeout", "2s", "--real-time"], True),
    ],
)
def test_a_hang_is_told_from_a_slow_retry(explore, after_an_error, options, hangs):
    script = f"get() {{ curl -sf $RACEWAY_URL/api/v1/secrets; }}; get || {{ {after_an_error}; }}"
    explored = explore(*options, "--only", "*-list", command=["sh", "-c", script])
    outcomes = {name: each["outcome"] for name, each in explored.findings.items()}
    assert outcomes == ({"error-k8s-secrets-list-hang": "hung"} if hangs else {}), explored.said


def test_a_command_that_traces_is_explored_in_real_time(explore):
    trace = "import ctypes, os; os.fork() or ctypes.CDLL(None).ptrace(0, 0, 0, 0)"
    script = f"{sys.executable} -c '{trace}'; curl -sf $RACEWAY_URL/api/v1/secrets"
    explored = explore(command=["sh", "-c", script])
    assert explored.said.count("going on in real time") == 1
    assert "--fast-forward" not in explored.findings["error-k8s-secrets-list"]["replay"]


def test_a_run_that_ends_while_its_fault_lasts_is_not_judged(explore):
    # It copies what it sees in half a second, as a script with too short a wait does.
    script = f"""{KUBE}
        kube $maps --json '{{"metadata": {{"name": "a"}}}}'
        curl -sm 0.5 "$RACEWAY_URL$maps?watch=1&resourceVersion=0" | grep -q '"name":"a"' &&
            kube $maps --json '{{"metadata": {{"name": "copy"}}}}'
        exit 0
    """
    explored = explore("--only", "stale-*", "--only", "lost-*", command=["sh", "-c", script])
    assert (explored.findings, explored.summary["outcomes"]["ended early"]) == ({}, 1)


def test_the_folder_is_never_changed(folder):
    (folder / "state").write_text("")
    script = f"test ! -s state && echo used >state && {NAIVE}"
    done = raceway("explore", "--", "sh", "-c", script, cwd=folder, env=private_tmp(folder))
    assert done.returncode == 1, done.stderr
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("state", "")]
    (out,) = (folder.parent / "tmp").iterdir()
    assert f"{out}/index.html" in done.stderr


def private_tmp(folder):
    (folder.parent / "tmp").mkdir()
    return os.environ | {"TMPDIR": str(folder.parent / "tmp")}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--", "sh", "-c", "echo broken; exit 3"], "broken\n"),
        (["--", "false"], "has to pass before it can be explored"),
        (["--", "true"], "made no call"),
        (["--", "no-such-program"], "command not found"),
        (["no-such-scenario", "--", "true"], "no-such-scenario"),
        (["bad.yaml", "--", "true"], "bad.yaml:1"),
        (["--shard", "3/2", "--", "true"], "--shard must be like 2/4"),
        (["--resume", "--", "true"], "--resume needs --out"),
        (["--accept", "absent", "--", "true"], "cannot read absent"),
        (["--out", ".", "--", "true"], "summary.json was not written by Raceway"),
        (["--out", "site", "--", "true"], "index.html was not written by Raceway"),
        (["--", "sh", "-c", f"{FIXED}; curl -X POST $RACEWAY_URL/_raceway/reset"], "resets the"),
        (["--", "sh", "-c", "curl -T new.yaml $RACEWAY_URL/_raceway/scenario"], "loads a scenario"),
    ],
)
def test_own_errors_name_their_cause(folder, arguments, said):
    (folder / "bad.yaml").write_text("falts: []")
    (folder / "new.yaml").write_text("seed: 1")
    (folder / "summary.json").write_text("{}")
    (folder / "site").mkdir()
    (folder / "site" / "index.html").write_text("")
    done = raceway("explore", *arguments, cwd=folder, env=private_tmp(folder))
    assert done.returncode == 125
    assert said in done.stderr
    assert not list((folder.parent / "tmp").iterdir())


def test_output_does_not_pile_up_and_a_killed_exploration_leaves_nothing(folder):
    fifo = folder.parent / "fifo"
    os.mkfifo(fifo)
    script = f"""head -c 8M /dev/zero
        until [ $(stat -Lc %b /proc/$$/fd/1) -lt 4096 ]; do sleep 0.1; done
        cut -d" " -f4 /proc/$PPID/stat >{fifo}; sleep 600"""
    with subprocess.Popen(
        [RACEWAY, "explore", "--real-time", "--out", "../out", "--", "sh", "-c", script],
        cwd=folder,
        env=private_tmp(folder),
    ) as process:
        worker = os.pidfd_open(int(fifo.read_text()))
        process.kill()
    assert select.select([worker], [], [], 60)[0]
    os.close(worker)
    assert not list((folder.parent / "tmp").iterdir())


def test_ctrl_c_keeps_the_findings_so_far_and_leaves_nothing_running(folder):
    out = folder.parent / "out"
    script = f"[ ! -e {out}/causes ] || {{ echo $$ >{out}/fifo; sleep 600; }}; {NAIVE}"
    out.mkdir()
    os.mkfifo(out / "fifo")
    terminal, its_end = pty.openpty()
    with subprocess.Popen(
        [RACEWAY, "explore", "--real-time", "--out", out, "--", "sh", "-c", script],
        cwd=folder,
        env=private_tmp(folder) | {"TERM": "xterm"},
        stderr=its_end,
    ) as process:
        stuck = int((out / "fifo").read_text())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    shown = os.read(terminal, 1 << 16).decode()
    assert "\r\x1b[Kraceway: run 3, 0 of" in shown
    summary = json.loads((out / "summary.json").read_text())
    assert (len(summary["findings"]), summary["complete"]) == (1, False)
    assert (out / summary["findings"][0]["scenario"]).exists()
    assert not list((folder.parent / "tmp").iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(stuck, 0)
