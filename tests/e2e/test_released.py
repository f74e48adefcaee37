"""What users have stored with an earlier release goes on working."""

import json
from pathlib import Path

import pytest
from support.raceway import example_client, raceway

STORED = {
    f"{path.stem}-{number}": text
    for path in sorted(Path(__file__).with_name("released").glob("*.yaml"))
    for number, text in enumerate(path.read_text().split("\n---\n"))
}


@pytest.mark.parametrize("name", STORED)
def test_scenario_loads(name):
    done = raceway("check", "/dev/stdin", input=STORED[name])
    assert done.returncode == 0, done.stderr


def test_the_first_journals_lines_keep_their_fields(tmp_path):
    raceway(
        "run", "elb-tag-race", "--report", tmp_path, "--", example_client("elb-tag-race", "naive")
    )
    line = json.loads((tmp_path / "journal.jsonl").read_text().splitlines()[-1])
    first = {"seq": 2, "at_ms": line["at_ms"], "call": "elbv2.AddTags", "object": "demo-aint"}
    first |= {"caller": "raceway", "status": 400, "error": "TargetGroupNotFound"}
    assert line.items() >= (first | {"fault": "late-group"}).items()
