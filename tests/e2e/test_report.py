"""What `--report` writes, and what reaches a terminal."""

import base64
import contextlib
import json
import os
import pty
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support.awkward import (
    CANARY,
    HOSTILE,
    HOSTILE_SCENARIO,
    SECRETS_SCENARIO,
    command,
    hostile_client,
    secretive_client,
)
from support.calls import create_group, curl
from support.raceway import RACEWAY, example_client, raceway

FILES = ["journal.jsonl", "junit.xml", "timeline.html", "verdict.json"]
CAUSE = r"AddTags could not see target group demo-aint, created .+ earlier \(rule late-group\)"
COLOUR = re.compile(r"\x1b\[\d+m")


def run_tag_race(folder, form, *options):
    client = example_client("elb-tag-race", form)
    return raceway("run", "elb-tag-race", "--report", folder, *options, "--", client)


def failures_in(folder):
    """Each test case's name, and its failure's message or None."""
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite")
    cases = suite.findall("testcase")
    assert int(suite.get("tests")) == len(cases)
    assert int(suite.get("failures")) == len(suite.findall("*/failure"))
    return {
        case.get("name"): next((each.get("message") for each in case.iter("failure")), None)
        for case in cases
    }


@contextlib.contextmanager
def on_a_terminal(arguments, **variables):
    """Yields the process, and a list that holds all it wrote to standard error once it ends."""
    terminal, device = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    shown = []
    with subprocess.Popen(
        [RACEWAY, *arguments], stdout=subprocess.PIPE, stderr=device, env=env
    ) as process:
        os.close(device)
        yield process, shown
        data = b""
        with contextlib.suppress(OSError):  # how a terminal says that its last writer has gone
            while chunk := os.read(terminal, 1 << 16):
                data += chunk
    os.close(terminal)
    shown.extend(data.decode().split("\r\n"))


def test_every_output_gives_the_same_cause(tmp_path):
    result = run_tag_race(tmp_path, "naive")
    assert sorted(os.listdir(tmp_path)) == FILES
    cause = json.loads((tmp_path / "verdict.json").read_text())["cause"]
    assert re.fullmatch(CAUSE, cause)
    assert f"raceway: {cause}.\n" in result.stderr
    assert f"<title>{cause}</title>" in (tmp_path / "timeline.html").read_text()
    assert ElementTree.parse(tmp_path / "junit.xml").findtext(".//failure") == f"{cause}.\n"


def test_a_refused_handshake_is_a_cause_with_no_rule(tmp_path):
    (tmp_path / "scenario.yaml").write_text("tls: {leaf: expired}")
    call = 'curl -s --cacert "$RACEWAY_DIR/ca.pem" "$RACEWAY_HTTPS_URL/version"'
    # The client may be gone before its alert has been read; a later call waits for that.
    script = f'{call}; curl -s "$RACEWAY_URL/version"'
    result = raceway("run", tmp_path / "scenario.yaml", "--", "sh", "-c", script)
    assert "refused the server's certificate with certificate_expired" in result.stderr


def test_junit_fails_when_the_run_does(tmp_path):
    run_tag_race(tmp_path, "naive")
    status, rule, expectation = failures_in(tmp_path).values()
    assert (status, rule) == ("the command exited with status 1", None)
    assert "demo-aint: its last answer was 400 TargetGroupNotFound" in expectation

    assert run_tag_race(tmp_path, "fixed").returncode == 0
    assert list(failures_in(tmp_path).values()) == [None] * 3

    raceway("run", "elb-tag-race", "--report", tmp_path, "--", "true")
    assert failures_in(tmp_path)["late-group fires"] == "the rule never fired"

    for form, status in (("naive", 0), ("fixed", 123)):
        assert run_tag_race(tmp_path, form, "--expect-failure", "NotFound").returncode == status
        assert [bool(each) for each in failures_in(tmp_path).values()] == [status != 0]


def test_a_new_report_clears_only_its_own_files(tmp_path):
    (tmp_path / "notes.html").touch()
    run_tag_race(tmp_path, "naive")
    assert raceway("run", "no-such-scenario", "--report", tmp_path, "--", "true").returncode == 125
    assert os.listdir(tmp_path) == ["notes.html"]


def test_a_test_runners_junit_file_is_kept(tmp_path):
    for script in ("echo '<testsuites/>' > junit.xml", "test ! -e junit-raceway.xml"):
        done = raceway("run", "--report", ".", "--", "sh", "-c", script, cwd=tmp_path)
        assert done.returncode == 0
        assert (tmp_path / "junit.xml").read_text() == "<testsuites/>\n"
        assert "the command succeeds" in (tmp_path / "junit-raceway.xml").read_text()


@pytest.mark.parametrize(
    ("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_is_for_terminals_that_want_it(variables, coloured):
    with on_a_terminal(["run", "elb-tag-race", "--", "true"], **variables) as (_, shown):
        pass
    assert any(COLOUR.search(line) for line in shown) == coloured
    plain = raceway("run", "elb-tag-race", "--", "true").stderr
    assert [COLOUR.sub("", line) for line in shown] == plain.split("\n")


def serve_and_call(process, client):
    url = process.stdout.readline().decode().strip()
    try:
        env = {**os.environ, "AWS_ENDPOINT_URL": url, "RACEWAY_URL": url}
        subprocess.run(client, env=env, check=True, timeout=60)
    finally:
        process.terminate()


def test_serve_logs_calls_to_a_terminal_only():
    arguments, client = ["serve", "--port", "0"], ["sh", "-c", curl(create_group("web"))]
    with on_a_terminal(arguments, NO_COLOR="1") as (process, shown):
        serve_and_call(process, client)
    assert re.fullmatch(r" +\d+\.\d{3} 200 elbv2.CreateTargetGroup web", shown[-2])
    assert "/_raceway/" in shown[-3]

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([RACEWAY, *arguments], **pipes) as process:
        serve_and_call(process, client)
        assert b"CreateTargetGroup" not in process.stderr.read()


def assert_inert(text):
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)


def test_hostile_names_stay_text_in_a_report(tmp_path):
    (tmp_path / "scenario.json").write_text(HOSTILE_SCENARIO)
    result = raceway(
        "run", "scenario.json", "--report", ".", "--", *command(hostile_client), cwd=tmp_path
    )
    assert result.returncode == 123, result.stderr
    assert_inert(result.stderr)
    assert all(line.startswith("raceway: ") for line in result.stderr.splitlines())
    assert "\\x0a\\x1b[2J" in result.stderr

    lines = [json.loads(line) for line in (tmp_path / "journal.jsonl").read_bytes().splitlines()]
    assert lines[1]["object"] == lines[1]["stale"][0]["object"] == HOSTILE
    assert lines[-1]["caller"] == "%FF%3C"
    assert HOSTILE in json.loads((tmp_path / "verdict.json").read_text())["cause"]

    xml = ElementTree.parse(tmp_path / "junit.xml")
    assert HOSTILE.split("\n")[0] in xml.findtext(".//failure")
    assert HOSTILE.split("\n")[0] in xml.find("testsuite").get("name")
    assert not xml.findall(".//img")

    page = (tmp_path / "timeline.html").read_text()
    assert (page.count("</script>"), page.count("<img")) == (2, 0)
    data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])
    assert [line["object"] for line in data["lines"]] == [line["object"] for line in lines]


def test_hostile_names_stay_text_in_the_log_of_serve(tmp_path):
    (tmp_path / "scenario.json").write_text(HOSTILE_SCENARIO)
    arguments = ["serve", tmp_path / "scenario.json", "--port", "0"]
    with on_a_terminal(arguments) as (process, shown):
        serve_and_call(process, command(hostile_client))
    calls = [COLOUR.sub("", line) for line in shown[2:-1]]
    assert len(calls) == 6
    assert "\\x0a\\x1b[2J" in calls[0]
    assert_inert("".join(calls))


def test_hostile_text_stays_text_in_the_env_file(serve, tmp_path):
    text = HOSTILE.replace("/", "") + "$(touch ran)`touch ran`\\"
    (tmp_path / text).mkdir()
    server = serve(json.dumps({"osb": {"password": text}}), folder=tmp_path / text)
    assert server.env["OSB_PASSWORD"] == text
    assert server.env["RACEWAY_DIR"] == str(server.dir.resolve())


def test_no_secret_is_in_any_output(tmp_path):
    (tmp_path / "scenario.yaml").write_text(SECRETS_SCENARIO)
    client = command(secretive_client)
    result = raceway("run", "scenario.yaml", "--report", ".", "--", *client, cwd=tmp_path)
    assert result.returncode == 123, result.stderr
    outputs = {name: (tmp_path / name).read_text() for name in FILES}
    outputs.update({"the terminal": result.stderr, "the control API": result.stdout})

    # The secrets were in what these calls saw or missed.
    lines = [json.loads(line) for line in outputs["journal.jsonl"].splitlines()]
    reads = [read for line in lines for read in line.get("stale", [])]
    kinds = {"k8s.secrets", "osb.instances", "osb.bindings", "elbv2.listeners", "elbv2.rules"}
    assert {read["kind"].split("@")[0] for read in reads} >= kinds
    withheld = {each["name"] for read in reads for each in read["fields"] if "withheld" in each}
    assert withheld >= {"data", "metadata.annotations"}

    # A Secret's data is base64, and a ServiceAccount's token starts as every JWT does.
    for trace in (CANARY, base64.b64encode(CANARY.encode()).decode(), "eyJ"):
        assert [name for name, text in outputs.items() if trace in text] == [], trace
