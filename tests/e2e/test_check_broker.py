"""raceway check-broker, and --upstream osb, in front of brokers that the tests run."""

import json
import os
import shlex
import signal
import socket
import subprocess
import threading
from xml.etree import ElementTree

import pytest
from support.broker import PASSWORD_MARK, Broker
from support.docs import follow, section
from support.raceway import BUILD, RACEWAY, example_client, raceway
from support.upstream import stub

LOGIN = os.environ | {"OSB_USERNAME": "platform", "OSB_PASSWORD": "raceway"}
VERSIONS = [f"2.{minor}" for minor in range(11, 18)]


def check(url, folder, *options, env=LOGIN):
    result = raceway("check-broker", url, "--report", folder / "report", *options, env=env)
    return result, json.loads((folder / "report" / "verdict.json").read_text())


def found(verdict):
    return {(each["id"].removeprefix("osb.broker."), each["level"]) for each in verdict["findings"]}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("settings", ["", "delete_during_create: abort, finished_delete: gone"])
def test_raceways_own_broker_passes_at_every_version(serve, tmp_path, version, settings):
    server = serve(f"osb: {{max_version: {version}, {settings}}}")
    result, verdict = check(server.url, tmp_path)
    assert (result.returncode, verdict["findings"], verdict["notes"]) == (0, [], []), result.stderr
    assert f"checking demo/async by version {version}" in result.stderr
    assert verdict["checks"] == (20 if version == "2.11" else 36)
    assert not server.state().get("osb.instances") and not server.state().get("osb.bindings")


def test_the_founding_409_is_caught_and_its_command_shows_it_again(serve, tmp_path):
    server = serve(raceway("scenarios", "osb-duplicate-provision").stdout)
    result, verdict = check(server.url, tmp_path)
    assert result.returncode == 1 and found(verdict) == {("repeat_running", "breach")}
    finding = verdict["findings"][0]
    assert "got 409, not 202" in finding["message"] and finding["section"] == "Provisioning"
    journal = (tmp_path / "report" / "journal.jsonl").read_text().splitlines()
    calls = [json.loads(journal[seq - 1]) for seq in finding["calls"]]
    assert [(c["call"], c["status"]) for c in calls] == [("osb.provision", s) for s in (202, 409)]
    failed = ElementTree.parse(tmp_path / "report" / "junit.xml").findall(".//testcase[failure]")
    assert len(failed) == 1 and "repeated write" in failed[0].get("name")
    again = raceway(*shlex.split(finding["replay"])[1:], env=LOGIN)
    assert again.returncode == 1 and finding["message"] in again.stderr


@pytest.mark.parametrize("polls", [0, 2])
@pytest.mark.parametrize("habit", [None, "halts", "busy on repeats", "no updates"])
@pytest.mark.parametrize("version", ["2.13", "2.17"])
def test_what_the_specification_allows_is_no_finding(tmp_path, polls, habit, version):
    broker = Broker(polls=polls, habit=habit)
    with stub(broker.answer) as url:
        result, verdict = check(url + "/base/", tmp_path, "--api-version", version)
    assert (result.returncode, verdict["findings"], broker.resources) == (0, [], {}), result.stderr
    assert ("Updates of db/small were not checked" in result.stderr) == (habit == "no updates")


@pytest.mark.parametrize(
    ("flaw", "polls", "levels"),
    [
        ("repeat_finished", 0, {"2.11": None, "2.13": "breach", "2.17": "warning"}),
        ("repeat_running", 2, {"2.11": None, "2.12": "breach", "2.17": "breach"}),
        ("repeat_running/operation", 2, {"2.13": None, "2.14": "breach"}),
        ("instance_conflict", 0, {"2.11": "warning", "2.17": "breach"}),
        ("instance_conflict", 2, {"2.14": "breach", "2.17": "breach"}),
        ("binding_conflict", 0, {"2.11": "warning", "2.17": "breach"}),
        ("gone", 0, {"2.11": "warning", "2.17": "breach"}),
        ("gone", 2, {"2.17": "breach"}),
        ("busy", 2, {"2.11": None, "2.13": "breach", "2.17": "breach"}),
        ("halt_creation", 2, {"2.14": None, "2.15": "breach"}),
        ("credentials", 0, {"2.17": "breach"}),
        ("delete", 0, {"2.17": "breach"}),
        ("answer", 2, {"2.17": "breach"}),
    ],
)
def test_a_broker_that_breaks_one_duty_gets_exactly_that_finding(tmp_path, flaw, polls, levels):
    for version, level in levels.items():
        with stub(Broker(flaw, polls).answer) as url:
            result, verdict = check(url, tmp_path, "--api-version", version)
        assert found(verdict) == ({(flaw.split("/")[0], level)} if level else set()), version
        assert result.returncode == (level == "breach"), result.stderr


@pytest.mark.parametrize("write", ["provision", "bind"])
@pytest.mark.parametrize(
    ("flaw", "status", "findings"),
    [(None, 200, set()), ("repeat_finished", 409, {("repeat_finished", "warning")})],
)
def test_a_create_is_sent_again_after_a_hang_up(tmp_path, write, flaw, status, findings):
    broker = Broker(flaw)
    with stub(broker.answer) as url:
        result, verdict = check(url, tmp_path, "--only", f"hang-up-{write}")
    assert (result.returncode, found(verdict), broker.resources) == (0, findings, {}), result.stderr
    calls = map(json.loads, (tmp_path / "report" / "journal.jsonl").read_text().splitlines())
    *_, first, repeat = (call for call in calls if call["call"] == f"osb.{write}")
    assert (first["lost"], repeat["status"]) == (True, status)


def test_no_credential_or_parameter_reaches_any_output(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "\ufeffProvision: {key: own-secret}\r\nbind: {key: own-secret}\r\n"
    )
    broker, bodies = Broker("credentials"), []

    def answer(method, target, headers, body):
        bodies.append(body)
        return broker.answer(method, target, headers, body)

    with stub(answer) as url:
        login = LOGIN | {"OSB_PASSWORD": "login-secret"}
        result, _ = check(url, tmp_path, "--parameters", tmp_path / "p.yaml", env=login)
    assert result.returncode == 1 and b'"parameters":{"key":"own-secret"}' in bodies[1]
    outputs = [result.stdout, result.stderr, *(p.read_text() for p in tmp_path.glob("report/*"))]
    assert not [text for text in outputs if "-secret" in text or PASSWORD_MARK in text]


def failing_on(method, count, answer):
    """A good broker that gives `answer` from the count-th request with that method on."""
    broker, seen = Broker(), []

    def respond(*request):
        seen.append(request[0])
        return answer if seen.count(method) >= count else broker.answer(*request)

    return respond


@pytest.mark.parametrize(
    ("answer", "message", "leaves"),
    [
        (failing_on("GET", 1, (401, {}, b"")), "set OSB_USERNAME and OSB_PASSWORD", 0),
        (failing_on("GET", 1, b"garbage\r\n"), "did not answer osb.catalog", 0),
        (failing_on("PUT", 1, (400, {}, b"{}")), "give them with --parameters", 0),
        (failing_on("PUT", 4, b""), "did not answer osb.provision", 1),
        (Broker(polls=10**9).answer, "had not ended after 1 s", 1),
    ],
    ids=["login", "garbage", "refusal", "crash", "never finishes"],
)
def test_a_broker_that_cannot_be_checked_is_an_error(tmp_path, answer, message, leaves):
    with stub(answer) as url:
        result, verdict = check(url, tmp_path, "--timeout", "1s")
    assert (result.returncode, verdict["passed"]) == (125, False)
    assert message in result.stderr
    assert len(verdict["not_removed"]) == result.stderr.count("not removed: the instance") == leaves


def test_a_check_whose_creates_are_all_refused_does_not_pass(tmp_path):
    with stub(failing_on("PUT", 3, (429, {}, b"{}"))) as url:
        result, _ = check(url, tmp_path, "--only", "repeat-provision")
    assert result.returncode == 125 and "every create was refused" in result.stderr


def test_a_broker_that_is_down_is_an_error(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result, _ = check(f"http://127.0.0.1:{unused.getsockname()[1]}", tmp_path)
    assert result.returncode == 125 and "did not answer osb.catalog" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plan", "smal"], 'did you mean "small"'),
        (["--only", "repeat-bnid"], 'did you mean "repeat-bind"'),
        (["--api-version", "3"], "must be from 2.11 to 2.17"),
        (["--parameters", "/dev/stdin"], '/dev/stdin:1: unknown key "provison"'),
    ],
)
def test_a_mistaken_option_creates_nothing(options, message):
    methods = []
    with stub(lambda *request: methods.append(request[0]) or Broker().answer(*request)) as url:
        result = raceway("check-broker", url, *options, input="provison: {}")
    assert result.returncode == 125 and message in result.stderr and set(methods) <= {"GET"}


def test_only_a_broker_on_loopback_is_checked():
    result = raceway("check-broker", "http://broker.example")
    assert result.returncode == 125 and "check-broker: broker.example is not on" in result.stderr


def test_an_interrupt_still_cleans_up():
    broker, binding, interrupted = Broker(), threading.Event(), threading.Event()

    def answer(method, target, *rest):
        if "/service_bindings/" in target:
            binding.set()
            interrupted.wait()
        return broker.answer(method, target, *rest)

    with stub(answer) as url:
        command = [RACEWAY, "check-broker", url]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            binding.wait()
            process.send_signal(signal.SIGINT)
            next(line for line in process.stderr if "removing" in line)
            interrupted.set()
            assert "the checks were interrupted" in process.stderr.read()
    assert (process.returncode, broker.resources) == (-signal.SIGINT, {})


@pytest.mark.parametrize(("form", "status"), [("naive", 1), ("fixed", 0)])
def test_rules_work_between_a_real_platform_and_a_real_broker(serve, form, status):
    options = ("--upstream", f"osb={serve().url}")
    client = example_client("osb-duplicate-provision", form)
    result = raceway("run", "osb-duplicate-provision", *options, "--", client, env=LOGIN)
    assert result.returncode == status, result.stdout + result.stderr
    assert "osb.broker" not in result.stderr


def test_the_verdict_reports_on_both_sides(serve):
    scenario = "faults: [{match: osb.provision, object: late, lag: {calls: 1}}]"
    with stub(Broker("gone").answer) as url:
        server = serve(scenario, "--upstream", f"osb={url}")

        def send(method, path, plan="plan-id"):
            ids = {"service_id": "service-id", "plan_id": plan}
            body = json.dumps(ids | {"organization_guid": "o", "space_guid": "s"})
            target = f"/v2/{path}?service_id=service-id&plan_id={plan}"
            return server.request(method, target, body, {"X-Broker-API-Version": "2.17"})[0]

        assert send("GET", "catalog") == 200
        assert send("PUT", "service_instances/odd", "unknown") == 201
        methods = ["PUT", "GET", "GET", "DELETE", "DELETE"]
        assert [send(m, "service_instances/late") for m in methods] == [201, 404, 200, 200, 200]
    verdict = server.verdict()
    breaches = {(f["id"], f["section"]) for f in verdict["findings"] if f["level"] == "breach"}
    assert breaches == {
        ("osb.broker.gone", "Deprovisioning"),
        ("osb.duty.catalog_ids", "Provisioning"),
    }
    assert verdict["leftovers"] == [{"kind": "osb.instances", "object": "odd"}]


def test_the_guide(serve, tmp_path):
    server = serve(raceway("scenarios", "osb-duplicate-provision").stdout)
    text = section("guides/brokers.md", "Test your broker").replace(
        "127.0.0.1:8080", server.url[7:]
    )
    assert follow(text, tmp_path, [BUILD]) == [1, 1]
