"""The duplicate provision from a stale cache, with the example controllers."""

import json
import re
import subprocess

import pytest
from support.raceway import ROOT, busy_cores, example_client, raceway, repeats

BUG = "osb-catalog-race"
SCENARIO = (ROOT / "scenarios" / f"{BUG}.yaml").read_text()
SYMPTOM = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()
CATALOG = "/apis/servicecatalog.k8s.io/v1beta1"
INSTANCES = f"{CATALOG}/namespaces/demo/serviceinstances"

LATE_SECRET, ACCEPTED = ("ErrorWithParameters", 3), ("Provisioning", 1)
REFUSED = [("ProvisionCallFailed", 1), ("ClusterServiceBrokerReturnedFailure", 1)]
READY = ("ProvisionedSuccessfully", 1)
EVENTS = {
    "naive": [LATE_SECRET, ACCEPTED, *REFUSED, READY],
    "fixed": [LATE_SECRET, ACCEPTED, READY],
}
PROVISIONS = {"naive": [202, 409], "fixed": [202]}


def run_controller(server, form, status=0):
    done = subprocess.run(
        [example_client(BUG, form)], env=server.env, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (status, ""), done.stdout
    return done.stdout


def get(server, path):
    status, text = server.request("GET", path)
    assert status == 200, text
    return json.loads(text)


def events(server):
    items = get(server, "/api/v1/namespaces/demo/events")["items"]
    return [(event["reason"], event["count"]) for event in items]


def conditions(server, name="orders-db"):
    status = get(server, f"{INSTANCES}/{name}")["status"]
    return {condition["type"]: condition["status"] for condition in status["conditions"]}


def statuses(server, call):
    return [line["status"] for line in server.journal() if line["call"] == call]


def serve_changed(serve, settings="", without=(), extra=None):
    server = serve(SCENARIO + settings)
    for rule in without:
        server.control("DELETE", f"faults/{rule}")
    if extra:
        server.control("POST", "faults", extra)
    return server


@pytest.mark.parametrize("form", EVENTS)
def test_the_story(serve, form):
    server = serve(SCENARIO)
    output = run_controller(server, form)
    assert statuses(server, "osb.provision") == PROVISIONS[form]
    assert events(server) == EVENTS[form]
    assert statuses(server, "k8s.events.patch") == [200, 200]
    assert conditions(server) == {"Ready": "True"}
    assert output.count(SYMPTOM) == (2 if form == "naive" else 0)


@pytest.mark.parametrize("form", EVENTS)
def test_every_run_is_the_same_with_busy_cores(tmp_path, form):
    runs = repeats(5)
    pinned = ["--expect-failure", SYMPTOM] if form == "naive" else []
    command = ["run", BUG, "--repeat", runs, *pinned, "--", example_client(BUG, form)]
    with busy_cores():
        result = raceway(*command, cwd=tmp_path, timeout=60 * runs)
    assert result.returncode == 0, result.stderr
    answers = re.findall(r"provision, from version \d+: (\d+)", result.stdout)
    assert list(map(int, answers)) == PROVISIONS[form] * runs
    assert result.stdout.count("ErrorWithParameters (x3)") == runs
    assert "; 1 distinct fingerprint" in result.stderr


def test_the_duplicate_fails_the_run_though_the_controller_is_content():
    result = raceway("run", BUG, "--", example_client(BUG, "naive"))
    assert result.returncode == 123
    assert "Every instance is ready" in result.stdout
    assert "No provision is sent twice" in result.stderr
    assert "2 of 3 expectations held" in result.stderr


def test_the_duplicate_needs_the_stale_cache(serve):
    """Left to itself the race can go either way, so one clean run is the proof."""

    def provisions():
        server = serve_changed(serve, without=["stale-cache", "slow-status"])
        run_controller(server, "naive")
        return statuses(server, "osb.provision")

    assert any(provisions() == [202] for _ in range(20))


def test_a_broker_that_follows_the_specification_causes_no_warning(serve):
    server = serve_changed(serve, without=["conflict-on-duplicate"])
    run_controller(server, "naive")
    assert statuses(server, "osb.provision") == [202, 202]
    assert events(server) == EVENTS["fixed"]


@pytest.mark.parametrize("form", EVENTS)
def test_a_controller_that_stalls_past_the_lag_ends_the_same(serve, form):
    stall = """
    match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    hold: {at: after, for: 1200ms}
    """
    server = serve_changed(serve, extra=stall)
    run_controller(server, form)
    assert statuses(server, "osb.provision") == PROVISIONS[form]
    assert events(server) == EVENTS[form]


@pytest.mark.parametrize("form", EVENTS)
def test_a_slow_machine_gives_the_same_fingerprint(tmp_path, form):
    """The class is read between the hidden write and the duplicate."""

    def fingerprint(delay):
        rule = f"  - {{match: k8s.clusterserviceclasses.get, times: always, hold: {delay}}}\n"
        (tmp_path / "s.yaml").write_text(SCENARIO.replace("\nfaults:\n", "\nfaults:\n" + rule))
        command = ["env", "ASAN_OPTIONS=detect_leaks=0", example_client(BUG, form)]
        done = raceway("run", tmp_path / "s.yaml", "--fast-forward", "--", *command)
        return re.search(r"fingerprint \w+", done.stderr)[0]

    assert fingerprint("1ms") == fingerprint("2s")


def test_events_outlive_the_problem_until_their_lifetime_ends(serve):
    untimed_lag = """
    match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    lag: {from: watch, until: {match: osb.provision, duplicate: in-progress}}
    """
    timed = ["slow-status", "stale-cache", "slow-answer"]
    server = serve_changed(serve, "clock: manual\n", without=timed, extra=untimed_lag)
    run_controller(server, "naive")
    server.control("POST", "clock", '{"advance": "59m59s"}')
    assert events(server) == EVENTS["naive"]
    server.control("POST", "clock", '{"advance": "1s"}')
    assert events(server) == []
    assert conditions(server) == {"Ready": "True"}


def test_the_controller_lists_again_when_its_watch_ends(serve):
    server = serve_changed(serve, extra="{match: k8s.serviceinstances.watch, cut: after}")
    run_controller(server, "fixed")
    assert statuses(server, "k8s.serviceinstances.list") == [200, 200]
    assert statuses(server, "osb.provision") == [202]


def test_the_controller_waits_for_every_instance(serve):
    server = serve(SCENARIO)
    second = get(server, f"{INSTANCES}/orders-db")
    second["metadata"] = {"name": "users-db"}
    second["spec"] |= {"externalID": "second", "parametersFrom": []}
    headers = {"Content-Type": "application/json"}
    assert server.request("POST", INSTANCES, json.dumps(second), headers)[0] == 201
    run_controller(server, "fixed")
    assert statuses(server, "osb.provision") == [202, 202]
    assert conditions(server) == conditions(server, "users-db") == {"Ready": "True"}


def test_a_real_failure_is_stored(serve):
    failure = "{match: osb.provision, settle: {outcome: failed, message: The region is full.}}"
    server = serve_changed(serve, extra=failure)
    assert "The region is full." in run_controller(server, "fixed", status=1)
    assert conditions(server) == {"Ready": "False", "Failed": "True"}


@pytest.mark.parametrize(
    ("plural", "selector", "names"),
    [
        ("clusterservicebrokers", "", ["demo-broker"]),
        ("clusterserviceclasses", "spec.externalName==demo", ["demo-service-id"]),
        ("clusterserviceclasses", "spec.clusterServiceBrokerName=other", []),
        (
            "clusterserviceplans",
            "spec.clusterServiceBrokerName=demo-broker,spec.externalName=async,"
            "spec.clusterServiceClassRef.name=demo-service-id",
            ["async-plan-id"],
        ),
        ("serviceinstances", "", ["orders-db"]),
        ("servicebindings", "", []),
    ],
)
def test_the_lists_that_the_real_controller_makes(serve, plural, selector, names):
    server = serve(SCENARIO)
    items = get(server, f"{CATALOG}/{plural}?resourceVersion=0&fieldSelector={selector}")["items"]
    assert [item["metadata"]["name"] for item in items] == names
    for item in items:
        assert get(server, item["metadata"]["selfLink"]) == item
        assert item["metadata"]["generation"] == 1
        assert "managedFields" not in item["metadata"]
