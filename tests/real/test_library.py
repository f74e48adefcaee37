"""Plays library/cases.yaml: under each scenario a buggy client fails and a fixed one passes.

With RACEWAY_COMPARE=1, each case is also fast-forwarded, and must come out the same.
With RACEWAY_REPEAT=N, each case must hold N more times.
"""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from support import real
from support.k8s import at_home
from support.raceway import ROOT, raceway, repeats, upstream_options

LIBRARY = Path(__file__).parent / "library"
CASES = yaml.safe_load((LIBRARY / "cases.yaml").read_text())
FROM_DEBIAN = {"ansible", "python3-kubernetes"}


def bug_of(name):
    return yaml.safe_load((ROOT / "scenarios" / f"{name}.yaml").read_text())["bug"]


def install(client, folder):
    """Readies `folder` for a client, and returns where its programs are."""
    name, version = client.split()
    if name in FROM_DEBIAN:
        return []
    if name == "terraform-provider-aws":
        real.terraform_init(folder, aws=version)
        return [real.terraform().parent]
    return [real.package(name, version) / "bin"]


def outcome_in(report):
    verdict = json.loads((report / "verdict.json").read_text())
    held = [each["passed"] for each in verdict["faults"] + verdict["expectations"]]
    return verdict["passed"], verdict["command"], verdict["fingerprint"], held


def cases():
    for name, plays in CASES.items():
        for case in plays:
            player = case.get("client", "stand-in").replace(" ", "-")
            outcome = "fails" if "fails" in case else "passes"
            yield pytest.param(name, case, id=f"{name}-{player}-{outcome}")


@pytest.mark.parametrize(("name", "case"), cases())
def test_case(tmp_path, name, case):
    folder = shutil.copytree(LIBRARY, tmp_path / "library") / name
    client = case.get("client", case.get("tool"))
    programs = install(client, folder) if client else []
    upstream = upstream_options((ROOT / "scenarios" / f"{name}.yaml").read_text())
    programs += [real.moto_folder(tmp_path)] if upstream else []
    environment = at_home(os.environ, tmp_path / "home") | {
        "PATH": os.pathsep.join(map(str, [*programs, "/usr/bin", "/bin"])),
        "PYTHONPATH": str(LIBRARY),
        "PYTHONDONTWRITEBYTECODE": "1",
        "TF_CLI_ARGS": "-no-color",
    }

    def run(*options):
        command = case.get("fails") or case["passes"]
        arguments = (
            "run",
            *options,
            *upstream,
            "--scratch",
            "--timeout",
            "4m",
            "--",
            "sh",
            "-ec",
            command,
        )
        done = raceway(*arguments, cwd=folder, env=environment, timeout=300 * repeats(1))
        assert done.returncode == 0, done.stdout + done.stderr
        return " ".join((done.stdout + done.stderr).split())

    pin = ["--expect-failure", bug_of(name)["symptom"]] if "fails" in case else []
    assert case.get("shows", "") in run(name, *pin, "--report", tmp_path / "report")
    faults = json.loads((tmp_path / "report" / "verdict.json").read_text())["faults"]
    assert [fault["name"] for fault in faults if fault["limits_expired"]] == []
    if os.environ.get("RACEWAY_COMPARE"):
        fast = run(name, *pin, "--fast-forward", "--report", tmp_path / "fast")
        assert case.get("shows", "") in fast
        assert outcome_in(tmp_path / "fast") == outcome_in(tmp_path / "report")
    if runs := repeats(0):
        assert f"{runs if pin else 0} of {runs} runs failed" in run(name, *pin, "--repeat", runs)
    if pin:
        assert [fault["name"] for fault in faults if not fault["fired"]] == []
        run()


@pytest.mark.parametrize("name", CASES)
def test_a_scenario_says_truly_how_it_is_tested(name):
    bug, plays = bug_of(name), CASES[name]
    assert any("fails" in case for case in plays) and any("passes" in case for case in plays)
    releases = {case["client"].split()[1] for case in plays if "client" in case}
    assert set(re.findall(r"\d[\d.]*", bug.get("tested", ""))) == releases
    assert ("stand_in" in bug) == any("client" not in case for case in plays)


def test_every_scenario_is_played_here_or_by_another_test():
    others = "".join(path.read_text() for path in ROOT.glob("tests/*/test_*.py"))
    names = [path.stem for path in ROOT.glob("scenarios/*.yaml")]
    assert [name for name in names if name not in CASES and name not in others] == []
