"""`raceway run`: exit codes, verdicts, repeats and reports."""

import json
import shlex
from xml.etree import ElementTree

import pytest
import yaml
from support.calls import WHO_AM_I, create_group, curl
from support.files import lay_out, snapshot
from support.raceway import ROOT, raceway, upstream_options

THROTTLE = "faults: [{name: slow-down, match: sts.GetCallerIdentity, reply: {error: Throttling}}]"
TWICE = "expect: [{description: Twice, match: 'sts.*', count: 2}]"
WHO = curl(WHO_AM_I)


@pytest.fixture
def run(tmp_path):
    def run_script(script, *options, scenario="", **keywords):
        (tmp_path / "s.yaml").write_text(scenario or "{}")
        return raceway(
            "run", "s.yaml", *options, "--", "sh", "-c", script, cwd=tmp_path, **keywords
        )

    return run_script


@pytest.mark.parametrize(
    ("scenario", "script", "options", "status", "says"),
    [
        ("", WHO, [], 0, "1 call, seed 0, no fault fired"),
        ("seed: 3", "true", ["--seed=7"], 0, "seed 7"),
        ("", "exit 7", [], 7, "exited with status 7"),
        ("", "kill -KILL $$", [], 137, "exited with status 137"),
        (THROTTLE, f"{WHO} || {WHO}", [], 0, "sts.GetCallerIdentity -> 400 Throttling"),
        (THROTTLE, curl(create_group("a")), [], 123, "never called sts.GetCallerIdentity"),
        (THROTTLE, "exit 7", [], 7, "slow-down (reply) never fired"),
        ("expect: [{match: 'sts.*'}]", "true", [], 123, "FAILED: expectation at line 1"),
        ("", "sleep 600", ["--timeout", "50 ms"], 124, "timed out"),
        ("\n\nfalts: []", "true", [], 125, 's.yaml:3: unknown key "falts"; did you mean "faults"?'),
        ("", "true", ["--repaet", "2"], 125, 'did you mean "--repeat"?'),
        ("", "true", ["--lag", "2"], 125, "--lag must be a duration with a unit"),
        ("", "true", ["--repeat", "0"], 125, "--repeat must be a whole number from 1"),
        ("", "true", ["--report", "s.yaml"], 125, "cannot make s.yaml"),
        ("", "echo a b; exit 1", ["--expect-failure", "a b"], 0, "failed as expected"),
        ("", "echo a b >&2; exit 1", ["--expect-failure", "a b"], 0, "failed as expected"),
        ("", "echo a b", ["--expect-failure", "a b"], 123, "the run passed"),
        ("", "echo a c; exit 1", ["--expect-failure", "a b"], 123, "failed, but not with"),
        ("", "exit 1", ["--expect-failure", " "], 125, "needs some text"),
        (THROTTLE, "true", ["--expect-failure", "never fired"], 123, "slow-down never fired"),
        (THROTTLE, "echo a b; exit 1", ["--expect-failure", "a b"], 123, "slow-down never fired"),
        (TWICE, "false", ["--expect-failure", "Twice"], 123, "the client stopped before"),
        (TWICE, curl(create_group("a")), ["--expect-failure", "Twice"], 123, "stopped before"),
        (TWICE, WHO, ["--expect-failure", "Twice"], 0, "failed as expected"),
        ("", "true", ["--allow-host", "https://a.test/"], 125, 'not "https://a.test/"'),
        ("", "sleep 600", ["--timeout=50ms", "--expect-failure", "timed out"], 0, "as expected"),
    ],
)
def test_exit_status_and_verdict(run, scenario, script, options, status, says):
    result = run(script, *options, scenario=scenario)
    assert says in result.stderr
    assert result.returncode == status


def test_a_command_that_cannot_start_is_no_reproduction(tmp_path):
    (tmp_path / "data").write_text("")
    for command, status in [("./absent", 127), ("./data", 126)]:
        result = raceway("run", "--expect-failure", command, "--", command, cwd=tmp_path)
        assert result.returncode == status
        assert command in result.stderr


@pytest.mark.parametrize("options", [[], ["--expect-failure", "x"]])
def test_the_command_keeps_its_streams(run, options):
    result = run("cat; seq 100000; echo err >&2", *options, input="in\n")
    assert result.stdout == "in\n" + "".join(f"{n}\n" for n in range(1, 100001))
    assert result.stderr.startswith("err\n")


def test_each_repeat_has_a_fresh_server_and_folder(run, tmp_path):
    result = run(f"mkdir made out && ! {WHO}", "--repeat", 3, "--report", "out", scenario=THROTTLE)
    assert "0 of 3 runs failed; 1 distinct fingerprint\n" in result.stderr
    assert result.returncode == 0
    assert not (tmp_path / "made").exists()
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["run-1", "run-2", "run-3"]


def test_repeat_shows_a_flaky_run(run, tmp_path):
    second_run = f"mkdir {tmp_path}/once 2>/dev/null ||"
    result = run(f"{WHO}; {second_run} {{ {WHO}; exit 5; }}", "--repeat", 2, scenario=THROTTLE)
    assert "1 of 2 runs failed; 2 distinct fingerprints" in result.stderr
    assert result.returncode == 5


def test_a_report_holds_the_verdict_and_the_journal(run, tmp_path):
    run(WHO, "--report", "a/b", scenario=THROTTLE)
    verdict = json.loads((tmp_path / "a/b/verdict.json").read_text())
    line = json.loads((tmp_path / "a/b/journal.jsonl").read_text())
    assert verdict["faults"][0]["fired"] == 1
    assert verdict["command"] == {"status": 22, "timed_out": False}
    assert (line["error"], line["fault"]) == ("Throttling", "slow-down")
    run("true", "--report", "a/b", scenario="bad: scenario")
    assert list((tmp_path / "a/b").iterdir()) == []


def test_a_call_that_commits_after_the_client_has_ended_leaves_a_leftover(run):
    scenario = """
        faults: [{match: elbv2.CreateTargetGroup, reply: {status: 504, commit: {for: 1h}}}]
        expect: [{leftover: elbv2.targetgroups}]
    """
    result = run(f"! {curl(create_group('a'))}", scenario=scenario)
    assert "did not delete it" in result.stderr
    assert result.returncode == 123


def test_a_client_that_makes_no_call_reproduces_no_built_in_scenario():
    for path in ROOT.glob("scenarios/*.yaml"):
        symptom = yaml.safe_load(path.read_text()).get("bug", {}).get("symptom")
        if symptom and not upstream_options(path.read_text()):
            result = raceway("run", path.stem, f"--expect-failure={symptom}", "--", "false")
            assert result.returncode == 123, path.stem


@pytest.mark.parametrize(
    ("scenario", "script", "options"),
    [
        ("", "true", []),
        ("", "false", []),
        ("", "sleep 600", ["--timeout=50ms"]),
        (THROTTLE, WHO, []),
        (TWICE, WHO, []),
        (TWICE, WHO, ["--expect-failure", "Twice"]),
        ("", "true", ["--expect-failure", "x"]),
        ("", "rm damaged.tfstate; true", []),
    ],
)
def test_the_verdict_the_junit_file_and_the_status_agree(run, tmp_path, scenario, script, options):
    (tmp_path / "damaged.tfstate").write_text("{")
    result = run(script, *options, "--report", "out", scenario=scenario)
    passed = json.loads((tmp_path / "out/verdict.json").read_text())["passed"]
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert passed == (suite.get("failures") == suite.get("errors") == "0")
    assert passed == (result.returncode == 0)


def test_a_report_neither_removes_nor_replaces_files_of_the_user(run, tmp_path):
    names = ["journal.jsonl", "verdict.json", "timeline.html", "junit.xml", "run-1/journal.jsonl"]
    lay_out(tmp_path / "out", dict.fromkeys(names, "mine") | {"journal.jsonl": '{"seq":1}'})
    before = snapshot(tmp_path / "out")
    for options in [[], [], ["--repeat", 2]]:
        result = run(WHO, "--report", "out", *options)
        assert result.returncode == 0
        assert "keeps that file and writes journal-raceway.jsonl" in result.stderr
        assert snapshot(tmp_path / "out").items() > before.items()
    run("true", "--report", "out", scenario="bad: scenario")
    assert snapshot(tmp_path / "out") == before


def test_the_replay_line_repeats_the_options_that_shape_a_run(run, tmp_path):
    (tmp_path / "a b.yaml").write_text("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
    options = [
        "--scratch",
        "--exclude",
        "*.log",
        "--allow-host",
        "127.0.0.1:1",
        "--unguarded",
        "--apply",
        "a b.yaml",
    ]
    options += ["--expect-failure=--x"]
    result = run("false", *options, "--report", "out", scenario="seed: random")
    replay = shlex.split(result.stderr.split("to replay this run: ")[1])
    assert replay[5:] == [*options, "--", "sh", "-c", "false"]
