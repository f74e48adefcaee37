"""The chaos presets do only what the real services do, and a failed run can be replayed."""

import contextlib
import http.client
import json
import re
import subprocess

import pytest
from support.calls import FORM, WHO_AM_I, create_group
from support.raceway import ROOT, raceway

SEEDS = range(3)
MAPS = "/api/v1/namespaces/default/configmaps"
AS_JSON = {"Content-Type": "application/json"}
AS_FORM = {"Content-Type": FORM}
AS_PLATFORM = AS_JSON | {
    "Authorization": "Basic cGxhdGZvcm06cmFjZXdheQ==",
    "X-Broker-API-Version": "2.17",
}
PLAN = {
    "service_id": "demo-service-id",
    "plan_id": "sync-plan-id",
    "organization_guid": "org",
    "space_guid": "space",
}


def aws(body):
    return "POST", "/", body, AS_FORM


def create_map(name):
    return "POST", MAPS, json.dumps({"metadata": {"name": name}}), AS_JSON


def provision(name):
    return "PUT", f"/v2/service_instances/{name}", json.dumps(PLAN), AS_PLATFORM


CREATES = {
    "elbv2.targetgroups@us-east-1": lambda name: aws(create_group(name)),
    "k8s.configmaps": create_map,
    "osb.instances": provision,
}
NAMES = [f"thing-{number}" for number in range(40)]


@pytest.fixture(params=SEEDS)
def preset(request, serve):
    return lambda name: serve(
        (ROOT / "scenarios" / f"{name}.yaml").read_text(), "--seed", str(request.param)
    )


def exchange(server, request):
    """The status, Retry-After and body; None if the connection was closed in good order instead."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    with contextlib.closing(connection), contextlib.suppress(http.client.RemoteDisconnected):
        connection.request(*request)
        response = connection.getresponse()
        return response.status, response.getheader("Retry-After"), response.read().decode()


def statuses(server, request, times):
    return "".join(f"{exchange(server, request)[0]} " for _ in range(times))


def test_throttling_has_each_apis_form_and_lets_a_third_attempt_through(preset):
    server = preset("chaos-throttle")
    for request, form in [
        (aws(WHO_AM_I), (400, None, "<Code>Throttling<")),
        (aws("Action=DescribeTargetGroups&Version=2015-12-01"), (400, None, "<Code>Throttling<")),
        (aws("Action=DescribeLoadBalancers&Version=2012-06-01"), (400, None, "<Code>Throttling<")),
        (aws("Action=DescribeVpcs&Version=2016-11-15"), (503, None, "RequestLimitExceeded")),
        (("GET", MAPS), (429, "1", "Too many requests")),
        (("GET", "/v2/catalog", None, AS_PLATFORM), (429, "1", "TooManyRequests")),
    ]:
        answers = [exchange(server, request) for _ in range(100)]
        refusals = [answer for answer in answers if answer[0] != 200]
        assert 5 < len(refusals) < 40
        assert all(answer[:2] == form[:2] and form[2] in answer[2] for answer in refusals)
        assert "xxx" not in "".join("." if answer[0] == 200 else "x" for answer in answers)
    assert set(statuses(server, ("GET", "/healthz"), 50).split()) == {"200"}


def test_a_lost_write_has_taken_effect_and_a_third_attempt_is_answered(preset):
    server = preset("chaos-lost-replies")
    for kind, create in CREATES.items():
        lost = [name for name in NAMES if exchange(server, create(name)) is None]
        assert 2 < len(lost) < 20
        assert len(server.state()[kind]) == len(NAMES)
        for name in lost:
            answer = exchange(server, create(name)) or exchange(server, create(name))
            assert answer[0] in (200, 409)


def test_aws_and_a_brokers_fetches_catch_up_after_two_calls(preset):
    server = preset("chaos-lag")
    describe = "Action=DescribeTargetGroups&Version=2015-12-01&Names.member.1="
    looks = set()
    for name in NAMES:
        exchange(server, aws(create_group(name)))
        looks.add(statuses(server, aws(describe + name), 3))
        exchange(server, provision(name))
        instance = f"/v2/service_instances/{name}"
        assert exchange(server, ("GET", f"{instance}/last_operation", None, AS_PLATFORM))[0] == 200
        looks.add(statuses(server, ("GET", instance, None, AS_PLATFORM), 3))
    assert looks == {"200 200 200 ", "400 400 200 ", "404 404 200 "}


def test_only_kubernetes_caches_lag(serve):
    scenario = (ROOT / "scenarios" / "chaos-lag.yaml").read_text()
    server = serve(scenario + "clock: manual\n", "--seed", "1")

    def found(query):
        return sum(exchange(server, ("GET", f"{MAPS}/{name}{query}"))[0] == 200 for name in NAMES)

    for name in NAMES:
        exchange(server, create_map(name))
    assert found("") == len(NAMES)
    assert found("?resourceVersion=0") < len(NAMES)
    server.control("POST", "clock", "{advance: 1s}")
    assert found("?resourceVersion=0") == len(NAMES)


def test_a_server_keeps_its_random_seed_and_another_draws_its_own(serve):
    first, second = serve("seed: random"), serve("seed: random")
    seed = first.verdict()["seed"]
    first.control("POST", "reset")
    assert first.verdict()["seed"] == seed != second.verdict()["seed"]


# Prints its awkward arguments and forty statuses, and fails.
PRINT_STATUSES = """printf '[%s]' "$0" "$@"
\tcurl -s -o /dev/null -w '%{http_code} ' "$RACEWAY_URL/api?[1-40]"; echo; exit 1"""
COMMAND = ["sh", "-c", PRINT_STATUSES, "it's", "", "$HOME *", "\x1b[2J", "a=b"]
REPLAY = re.compile(r"^raceway: to replay this run: (.*?'a=b')$", re.S | re.M)


@pytest.mark.parametrize(
    ("options", "runs"),
    [([], 1), (["--repeat", 3, "--lag", "1s", "--timeout", "1m", "--conflict-on-duplicate"], 3)],
)
def test_each_failed_run_prints_a_command_that_does_the_same_again(tmp_path, options, runs):
    done = raceway("run", "chaos-throttle", *options, "--", *COMMAND, cwd=tmp_path)
    replays = REPLAY.findall(done.stderr)
    assert len(set(replays)) == runs
    assert "\x1b" not in done.stderr
    for replay, output in zip(replays, done.stdout.splitlines(keepends=True), strict=True):
        again = subprocess.run(replay, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert (again.returncode, again.stdout) == (1, output)
        assert REPLAY.findall(again.stderr) == [replay]
        assert all(option in replay for option in options[2::2])
        assert ("--scratch" in replay) == (runs > 1)


DRAWS = "faults: [{match: sts.*, probability: 50%, optional: true, cut: before}]"


@pytest.mark.parametrize(
    ("scenario", "command", "offer"),
    [
        (DRAWS, "false", "run 'my scenario.yaml' --seed 0 -- false\n"),
        (DRAWS, "true", None),
        ("seed: random", "false", "run 'my scenario.yaml' --seed "),
        ("seed: 5", "false", None),
    ],
)
def test_a_replay_is_offered_when_a_run_fails_and_its_seed_matters(
    tmp_path, scenario, command, offer
):
    (tmp_path / "my scenario.yaml").write_text(scenario)
    errors = raceway("run", "my scenario.yaml", "--", command, cwd=tmp_path).stderr
    assert offer in errors if offer else "replay" not in errors
