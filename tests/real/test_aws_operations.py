"""Every operation of both ELB APIs, against botocore's models and under each kind of fault.

The cases are in aws/operations/SERVICE.yaml, where `given` makes the world that each starts from:

    call, with   The operation and its parameters. "$NAME" is the ARN of that resource.
    gets         What the result fits, or {Error: CODE}. A mapping may have more keys, null means
                 absent, and {has: ITEM} is a list that holds the item.
    then         For a write: the reads that show it, each with call, with and gets.
    constant     The answer depends on no state, so no lag can show in it.
"""

import json
import re

import pytest
import yaml
from support.aws import CONFIGURATIONS
from support.aws_model import SESSION, ask, botocore, connect
from support.raceway import Server, raceway

FILES = {
    path.stem: yaml.safe_load(path.read_text())
    for path in sorted((CONFIGURATIONS / "operations").glob("*.yaml"))
}
CASES = [(service, case) for service, file in FILES.items() for case in file["cases"]]


def each_case(wanted=lambda case: True):
    chosen = [(service, case) for service, case in CASES if wanted(case)]
    ids = [f"{service}.{case['call']}" for service, case in chosen]
    return pytest.mark.parametrize("trial", chosen, ids=ids, indirect=True)


def fill(value, arn_of):
    if isinstance(value, dict):
        return {key: fill(member, arn_of) for key, member in value.items()}
    if isinstance(value, list):
        return [fill(item, arn_of) for item in value]
    return arn_of(value[1:]) if isinstance(value, str) and value.startswith("$") else value


def fits(actual, wanted):
    if isinstance(wanted, dict) and "has" in wanted:
        return any(fits(item, wanted["has"]) for item in actual or [])
    if isinstance(wanted, dict):
        return (
            isinstance(actual, dict)
            and ("Error" in actual) == ("Error" in wanted)
            and all(fits(actual.get(key), member) for key, member in wanted.items())
        )
    if isinstance(wanted, list):
        return len(actual or []) == len(wanted) and all(map(fits, actual or [], wanted))
    return actual == wanted


class Trial:
    """One case, with the answer and the states that it gives when nothing goes wrong."""

    def __init__(self, server, client, service, case):
        self.server, self.client, self.service, self.case = server, client, service, case
        self.name = f"{service}.{case['call']}"
        self.given = FILES[service]["given"]
        self.reads = case.get("then", [])
        self.arns = {}
        self.start()
        self.before = self.learn_state()
        self.answer = self.ask(case)
        self.after = self.learn_state()

    def learn_state(self):
        """A resource gets the same ARN in every run, so those learnt here hold for all."""
        state = self.server.state()
        for kind, objects in state.items():
            for name, stored in objects.items() if kind.startswith("elbv2.") else ():
                if isinstance(stored, dict) and "Tags" in stored:
                    self.arns[name] = next(iter(stored["Description"].values()))
        return state

    def staged(self, step):
        """As a scenario has it, with names for ARNs."""
        return {"call": f"{self.service}.{step['call']}", "with": fill(step.get("with", {}), str)}

    def start(self, *faults, given=None):
        given = [self.staged(step) for step in (self.given if given is None else given)]
        scenario = {"clock": "manual", "given": given, "faults": faults}
        self.server.control("PUT", "scenario", json.dumps(scenario))

    def ask(self, step):
        return ask(self.client, step["call"], fill(step.get("with", {}), self.arns.__getitem__))

    def shows(self, step, answer):
        return fits(answer, fill(step.get("gets", {}), self.arns.__getitem__))

    def has_fired(self):
        return self.server.verdict()["passed"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), "", ())
    yield server
    server.stop()


@pytest.fixture(scope="module")
def clients(server):
    return {service: connect(server, service) for service in FILES}


@pytest.fixture(scope="module")
def trial(request, server, clients):
    service, case = request.param
    return Trial(server, clients[service], service, case)


@pytest.mark.parametrize(("service", "count"), [("elbv2", 51), ("elb", 29)])
def test_the_model_and_the_operation_tables_and_the_cases_name_the_same(service, count):
    modelled = set(SESSION.get_service_model(service).operation_names)
    served = set(re.findall(rf'"{service}\.([A-Z]\w+)"', raceway("schema").stdout))
    assert {case["call"] for case in FILES[service]["cases"]} == modelled == served
    assert len(modelled) == count


@each_case()
def test_a_reply_fits_the_model_and_a_write_is_visible(trial):
    assert trial.shows(trial.case, trial.answer), trial.answer
    model = trial.client.meta.service_model.operation_model(trial.case["call"])
    if "Error" in trial.answer:
        assert trial.answer["Error"] in [error.error_code for error in model.error_shapes]
    writes = not re.match("Describe|Get", model.name) and "Error" not in trial.answer
    assert (trial.before != trial.after) == bool(trial.reads) == writes
    for read in trial.reads:
        trial.start()
        assert not trial.shows(read, trial.ask(read))
        trial.ask(trial.case)
        assert trial.shows(read, answer := trial.ask(read)), answer


@each_case(lambda case: "then" in case)
def test_a_scenario_can_make_the_write_itself(trial):
    trial.start(given=[*trial.given, trial.case])
    assert trial.server.state() == trial.after
    read = trial.reads[0]
    trial.start({"match": trial.staged(read)["call"], "interleave": trial.staged(trial.case)})
    assert trial.shows(read, trial.ask(read))


@each_case(lambda case: "then" in case)
def test_lag_hides_the_write_from_each_of_its_reads(trial):
    for read in trial.reads:
        trial.start({"match": trial.name, "lag": {"from": trial.staged(read)["call"], "calls": 1}})
        stale = trial.ask(read)
        assert trial.ask(trial.case) == trial.answer
        assert trial.ask(read) == stale
        assert trial.shows(read, trial.ask(read))
        assert trial.has_fired()


@each_case(lambda case: "then" not in case or not case["call"].startswith("Create"))
def test_lag_hides_earlier_writes_from_the_operation(trial):
    rule = {"match": f"{trial.service}.*", "times": "always"}
    trial.start({**rule, "lag": {"from": trial.name, "for": "1h"}}, given=[])
    for step in trial.given:
        # The lag may keep a step of this same operation from what it needs.
        assert "Error" not in trial.ask(step) or step["call"] == trial.case["call"]
    unharmed = (trial.ask(trial.case), trial.server.state()) == (trial.answer, trial.after)
    assert unharmed == trial.case.get("constant", False) != trial.has_fired()


@each_case()
def test_reply_answers_for_the_operation(trial):
    trial.start({"match": trial.name, "reply": {"error": "Throttling"}})
    assert trial.ask(trial.case) == {"Error": "Throttling"}
    assert trial.server.state() == trial.before
    assert trial.ask(trial.case) == trial.answer
    trial.start({"match": trial.name, "reply": {"error": "InternalFailure", "commit": True}})
    assert trial.ask(trial.case) == {"Error": "InternalFailure"}
    assert trial.server.state() == trial.after


@each_case()
def test_cut_loses_the_request_or_its_answer(trial):
    for moment in ("before", "after", "mid-body"):
        trial.start({"match": trial.name, "cut": moment})
        with pytest.raises(botocore.exceptions.HTTPClientError):
            trial.ask(trial.case)
        assert trial.server.state() == (trial.before if moment == "before" else trial.after)


@pytest.mark.parametrize("service", FILES)
def test_every_error_of_the_model_can_be_injected_with_its_status(server, clients, service):
    client = clients[service]
    for error in client.meta.service_model.error_shapes:
        rule = {"match": f"{service}.DescribeLoadBalancers", "reply": {"error": error.error_code}}
        server.control("PUT", "scenario", json.dumps({"faults": [rule]}))
        with pytest.raises(getattr(client.exceptions, error.name)) as caught:
            client.describe_load_balancers()
        status = caught.value.response["ResponseMetadata"]["HTTPStatusCode"]
        assert status == error.metadata["error"]["httpStatusCode"], error.name
