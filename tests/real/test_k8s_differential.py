"""Raceway against a real kube-apiserver. differential/README.md says how to write a case."""

import contextlib
import functools
import json

import pytest
from real.differential import cel, definitions
from real.differential.apiserver import real_apiserver
from real.differential.cases import all_steps, load_cases
from real.differential.client import ADMIN, Client
from real.differential.questions import ask_at_random
from real.differential.runner import compare_case
from support.raceway import ROOT, Server

CASES = load_cases()
USERS = [ADMIN, *(case.user for case in CASES)]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """servers(controllers) gives a client of the real server and one of Raceway."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def pair(controllers):
            settings = {"users": USERS, "controllers": controllers}
            scenario = {"k8s": settings}
            server = Server(tmp_path_factory.mktemp("raceway"), json.dumps(scenario), [])
            stack.callback(server.stop)
            ours = Client(server.port, server.dir / "ca.pem")
            stack.callback(ours.close)
            real = real_apiserver(tmp_path_factory.mktemp("real"), USERS, controllers)
            return stack.enter_context(real), ours

        yield pair


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_case(servers, case):
    compare_case(case, *servers(case.controllers))


@pytest.mark.parametrize("seed", range(5))
def test_random_questions(servers, seed):
    tally = ask_at_random(seed, *servers(False), rounds=10, questions=120)
    for kind in ("review", "access", "escalation"):
        allowed, denied = tally[kind, True], tally[kind, False]
        assert min(allowed, denied) > 0.1 * (allowed + denied), f"one-sided questions: {tally}"


@pytest.mark.parametrize("section", ["true", "false", "errors", "reworded errors"])
def test_cel_evaluation(servers, section):
    for index, rules in enumerate(cel.batches(cel.expressions(section))):
        group = f"{section.replace(' ', '-')}-{index}.example.com"
        real, ours = (cel.evaluate(client, group, rules) for client in servers(False))
        for results in (real, ours):
            assert {cel.outcome(result) for result in results.values()} == {section.split()[-1]}
        assert section.startswith("reworded") or ours == real


@pytest.mark.parametrize("section", ["refused", "reworded refusals"])
def test_cel_compilation(servers, section):
    for rules in cel.batches(cel.expressions(section)):
        real, ours = (cel.compile_rules(client, rules) for client in servers(False))
        assert [rule for rule in real if not real[rule] or not ours[rule]] == []
        assert section.startswith("reworded") or ours == real


@pytest.mark.parametrize("copies", [10**4, 10**6, 10**7])
def test_cel_cost_estimates(servers, copies):
    sections = ["true", "false", "errors", "costly"]
    over_budget = 0
    for rules in cel.batches([rule for section in sections for rule in cel.expressions(section)]):
        real, ours = (cel.estimate(client, rules, copies) for client in servers(False))
        assert ours == real
        over_budget += sum(map(bool, real.values()))
    assert over_budget >= 10


def test_definitions(servers):
    for is_refused, arguments in definitions.variations():
        real, ours = (definitions.judge_definition(client, arguments) for client in servers(False))
        assert ours == real and bool(real["causes"]) == is_refused, arguments


def test_string_formats(servers):
    real, ours = (definitions.judge_formats(client, "a.example.com") for client in servers(False))
    assert ours == real and set(real) == definitions.malformed_fields()


def test_there_are_enough_written_cases():
    assert len(CASES) >= 300
    assert sum(len(cel.expressions(section)) for section in ["true", "false", "errors"]) >= 300


def test_the_docs_list_each_deliberate_difference():
    pages = " ".join(page.read_text() for page in (ROOT / "docs").rglob("kubernetes*.md"))
    pages = " ".join(pages.split())
    steps = [step for case in CASES for step in all_steps(case.steps)]
    reasons = {step["differs"]["why"] for step in steps if "differs" in step}
    assert [reason for reason in reasons if reason not in pages] == []
