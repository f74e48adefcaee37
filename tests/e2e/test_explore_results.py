"""What `raceway explore` does with its output folder, its lists and its exit status."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from support.explore import Explored
from support.raceway import ROOT, raceway

RELEASED = ROOT / "tests" / "e2e" / "explore" / "0.2.0"

# Reads two lists. Each argument says whether it retries one of them.
READER = """
lists=$RACEWAY_URL/api/v1/namespaces/default
naive() { curl -sf -o /dev/null $lists/$1 || { echo "Error: refused, $SECRET" >&2; exit 1; }; }
sturdy() { curl -sf -o /dev/null $lists/$1 || naive $1; }
$1 configmaps
$2 secrets
"""
MAPS, SECRETS = "error-k8s-configmaps-list", "error-k8s-secrets-list"


@pytest.fixture
def folder(tmp_path):
    work = tmp_path / "my work"
    work.mkdir()
    (work / "client.sh").write_text(READER)
    return work


@pytest.fixture
def out(tmp_path):
    return tmp_path / "it's out"


@pytest.fixture
def explore(folder, out):
    def search(habits, *options, **more):
        command = ["sh", "client.sh", *habits.split()]
        env = os.environ | {"SECRET": "canary-in-output"}
        return Explored(out, *options, command=command, cwd=folder, env=env, **more)

    return search


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_an_accepted_finding_hides_no_other_with_the_same_error(explore, folder):
    (folder / "known").write_text(f"\ufeff# known\r\n\r\n {MAPS.upper()}  # no retry\r\n")
    assert explore("naive sturdy", "--accept", "known").status == 0
    explored = explore("naive naive", "--accept", "known")
    assert explored.status == 1
    accepted = {name: each["accepted"] for name, each in explored.findings.items()}
    assert accepted == {MAPS: True, SECRETS: False}
    assert [cause["findings"] for cause in explored.summary["causes"]] == [[MAPS, SECRETS]]
    assert f"Findings: {SECRETS}\n" in explored.said


def test_one_list_serves_every_shard_and_they_count_from_zero_or_one(explore, folder):
    (folder / "known").write_text("\n".join(explore("naive naive").findings))
    found = {}
    for shard in range(4):
        explored = explore("naive naive", "--accept", "known", "--shard", f"{shard}/3")
        assert explored.status == 0, explored.said
        found[shard] = list(explored.findings)
    assert sorted(found[1] + found[2] + found[3]) == [MAPS, SECRETS]
    assert found[0] == found[3]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--max-runs", 2], "no fault could be judged"),
        (["--max-runs", 3], "the search ended before it found out why"),
        (["--only", "lost-*"], "--only and --skip leave no fault"),
        (["--skip", "error-*"], "--only and --skip leave no fault"),
    ],
)
def test_a_search_that_shows_nothing_does_not_pass(explore, options, said):
    explored = explore("naive naive", *options, statuses=[125])
    assert said in explored.said


def test_neither_does_one_whose_command_breaks(folder, out):
    runs = folder.parent / "runs"
    script = f"echo >>{runs}; [ $(wc -l <{runs}) -le 2 ] && sh client.sh sturdy sturdy"
    explored = Explored(out, command=["sh", "-c", script], cwd=folder, statuses=[125])
    assert "now it fails with no fault added" in explored.said
    assert (explored.findings, explored.summary["complete"]) == ({}, False)


def test_resume_goes_on_and_refuses_another_search(explore):
    first = explore("naive naive", "--resume", "--max-runs", 5)
    assert (len(first.findings), first.summary["complete"]) == (1, False)
    assert "stopped with 1 fault untried" in first.said
    rest = explore("naive naive", "--resume")
    assert (list(rest.findings), rest.summary["complete"]) == ([MAPS, SECRETS], True)
    assert f", {next(iter(first.findings))}:" not in rest.said
    assert "another command" in explore("naive sturdy", "--resume", statuses=[125]).said


@pytest.mark.parametrize(("habits", "status"), [("naive sturdy", 1), ("sturdy sturdy", 0)])
def test_resuming_a_finished_search_gives_its_summary_and_its_status(explore, habits, status):
    first, again = explore(habits), explore(habits, "--resume")
    assert (first.status, again.status) == (status, status)
    assert again.summary == first.summary
    assert first.said.splitlines()[-1] in again.said
    assert "the results are those of the earlier search" in again.said


def test_a_resumed_search_that_gets_no_further_does_not_pass(explore):
    assert explore("sturdy naive", "--only", MAPS).status == 0
    stopped = explore("sturdy naive", "--resume", "--max-runs", 2, statuses=[125])
    assert "nothing was tested" in stopped.said


def test_a_stuck_clients_second_failure_is_shown(folder, out):
    (folder / "client.sh").write_text("""
        maps=$RACEWAY_URL/api/v1/namespaces/default/configmaps
        curl -sf $RACEWAY_URL/version
        ! test -e busy || { echo "Error: another run is in progress"; exit 1; }
        touch busy
        curl -sf $maps/absent
        curl -sf $maps || { echo "Error: cannot list"; exit 1; }
        rm busy
    """)
    options = ["--keep-output", "--only", MAPS]
    explored = Explored(out, *options, command=["sh", "client.sh"], cwd=folder)
    assert "The second run: > Error: another run is in progress" in explored.said
    report = (out / "causes" / "stops-halfway-lasting.md").read_text()
    assert "with no fault, printed:\n\n```text\n" in report and "another run is in" in report
    assert [line.split()[1] for line in explored.findings[MAPS]["calls"]] == [
        "k8s.configmaps.list",
        "second",
        "k8s.version:",
    ]


def test_earlier_findings_stay_until_a_complete_search_replaces_them(explore, out):
    explore("naive naive")
    before = files_in(out)
    assert raceway("explore", "--out", out, "--", "false", cwd=out).returncode == 125
    stopped = explore("sturdy sturdy", "--max-runs", 2, statuses=[125])
    assert files_in(out) == before
    assert [each["name"] for each in stopped.summary["earlier_findings"]] == [MAPS, SECRETS]

    partial = explore("sturdy sturdy", "--only", MAPS)
    assert [each["name"] for each in partial.summary["earlier_findings"]] == [SECRETS]
    assert files_in(out) == {name for name in before if MAPS not in name}

    explore("sturdy sturdy")
    assert files_in(out) == {"summary.json", "index.html", ".raceway-checksums.json"}


def test_notes_and_edits_are_never_lost(explore, out):
    explore("naive naive")
    mine = {f"findings/{MAPS}/NOTES.md": "mine", "findings/own.yaml": "{}", "causes/own.md": "a"}
    for name in [f"findings/{MAPS}.yaml", f"findings/{SECRETS}/junit.xml"]:
        mine[name] = (out / name).read_text() + "\n"
    mine["causes/does-not-retry.md"] = "Dear maintainers"
    for name, text in mine.items():
        (out / name).write_text(text)

    assert f"new version is in findings/{MAPS}.new.yaml" in explore("naive naive").said
    assert (out / "causes" / "does-not-retry.new.md").read_text().startswith("# The client")
    explore("sturdy sturdy")
    assert {name: (out / name).read_text() for name in files_in(out) if "/" in name} == mine

    (out / "index.html").write_text("mine")
    assert "was changed after Raceway wrote it" in explore("naive naive", statuses=[125]).said


def test_what_release_0_2_0_wrote_still_serves(explore, folder, out):
    shutil.copytree(RELEASED, out)
    scenario = out / "findings" / f"{MAPS}.yaml"
    stored = scenario.read_text()
    for habit, status in [("naive", 1), ("sturdy", 0)]:
        done = raceway("run", scenario, "--", "sh", "client.sh", habit, "sturdy", cwd=folder)
        assert done.returncode == status, done.stderr
    assert "release 0.2.0" in explore("naive sturdy", "--resume", statuses=[125]).said
    stopped = explore("naive sturdy", "--max-runs", 2, statuses=[125])
    assert [each["name"] for each in stopped.summary["earlier_findings"]] == [MAPS]

    (folder / "known").write_text(f"{scenario.stem}\n")
    assert explore("naive sturdy", "--accept", "known").status == 0
    assert scenario.read_text() == stored
    assert json.loads((out / "findings" / MAPS / "verdict.json").read_text())["finding"]


def test_a_findings_files_agree_and_hold_no_output_or_arguments(explore, out):
    explored = explore("naive sturdy canary-in-arguments")
    assert "> Error: refused, canary-in-output" in explored.said
    assert [name for name in files_in(out) if "canary" in (out / name).read_text()] == []
    verdict = json.loads((out / "findings" / MAPS / "verdict.json").read_text())
    suite = ElementTree.parse(out / "findings" / MAPS / "junit.xml").find("testsuite")
    assert (verdict["passed"], suite.get("failures")) == (False, "1")
    assert verdict["finding"] == {"name": MAPS, "index": f"../../index.html#{MAPS}"}
    assert f'id="{MAPS}"' in (out / "index.html").read_text()

    replay = ["sh", "-c", explored.findings[MAPS]["replay"]]
    unset = subprocess.run(replay, capture_output=True, text=True)
    assert "first export COMMAND=" in unset.stderr
    fixed = os.environ | {"COMMAND": "sh client.sh sturdy sturdy"}
    assert subprocess.run(replay, env=fixed).returncode == 0


def test_keep_output_gives_a_whole_report_and_a_replay_that_works_as_copied(explore, out):
    explored = explore("naive sturdy it's", "--keep-output")
    report = (out / explored.summary["causes"][0]["report"]).read_text()
    assert "```text\nError: refused, canary-in-output\n```" in report
    assert "k8s.configmaps.list default: 503 ServiceUnavailable   <-- the fault" in report
    replay = ["sh", "-c", explored.findings[MAPS]["replay"]]
    done = subprocess.run(replay, cwd="/", capture_output=True, text=True)
    assert (done.returncode, "Error: refused" in done.stderr) == (1, True)

    explore("naive sturdy it's")
    assert [name for name in files_in(out) if "canary" in (out / name).read_text()] == []
