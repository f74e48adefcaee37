"""`raceway run`: exit codes, verdicts, repeats and reports."""

import json

import pytest
from support.calls import WHO_AM_I, create_group, curl
from support.raceway import raceway

THROTTLE = "faults: [{name: slow-down, match: sts.GetCallerIdentity, reply: {error: Throttling}}]"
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
        ("", WHO, [], 0, "1 call, seed 0, fingerprint"),
        ("seed: 3", "true", ["--seed=7"], 0, "seed 7"),
        ("", "exit 7", [], 7, "exited with status 7"),
        ("", "kill -KILL $$", [], 137, "exited with status 137"),
        (THROTTLE, f"{WHO} || {WHO}", [], 0, "sts.GetCallerIdentity -> 400 Throttling"),
        (THROTTLE, curl(create_group("a")), [], 123, "closest: elbv2.CreateTargetGroup"),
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
        (THROTTLE, "true", ["--expect-failure", "never fired"], 0, "failed as expected"),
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
    assert "let 1 call through" in result.stderr
    assert result.returncode == 123
