"""The table of types, and random objects of every kind, against a real kube-apiserver."""

import json
import os
import re
import sys
from collections import Counter

import pytest
from real.differential.apiserver import real_apiserver
from real.differential.client import ADMIN, Client
from real.objects.corners import CORNERS, disagreement
from real.objects.trials import Trials
from support.k8s_samples import SAMPLES
from support.raceway import ROOT, Server
from support.real import program

sys.path.append(str(ROOT / "scripts"))
from k8s_types.model import Model  # noqa: E402
from k8s_types.render import render  # noqa: E402

TRIALS = int(os.environ.get("RACEWAY_OBJECTS", 1500))
FIRST_SEED = int(os.environ.get("RACEWAY_FIRST_SEED", 0))
TABLE = ROOT / "server/apis/k8s/schema/type_table.c"


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    with real_apiserver(tmp_path_factory.mktemp("real"), [ADMIN], controllers=False) as client:
        yield client


@pytest.fixture(scope="module")
def model(real):
    apiserver = program("kubernetes-server", "1.34.3", "kube-apiserver")
    return Model(apiserver, lambda path: real.must("GET", path))


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    scenario = {"k8s": {"users": [ADMIN], "controllers": False}}
    server = Server(tmp_path_factory.mktemp("raceway"), json.dumps(scenario), [])
    client = Client(server.port, server.dir / "ca.pem")
    yield client
    client.close()
    server.stop()


def resources_of(client):
    """Each resource but the subresources, by its apiVersion and its name."""
    groups = client.must("GET", "/apis")["groups"]
    versions = [each["groupVersion"] for group in groups for each in group["versions"]]
    return {
        (version, resource["name"]): resource | {"storageVersionHash": None}
        for version in ["v1", *versions]
        for resource in client.must("GET", f"/api{'s' * ('/' in version)}/{version}")["resources"]
        if "/" not in resource["name"]
    }


def test_the_table_of_types_is_current(model, tmp_path):
    fresh = tmp_path / TABLE.name
    fresh.write_text(render(model))
    is_current = fresh.read_text() == TABLE.read_text()
    assert is_current, f"copy {fresh} to {TABLE}"


def test_every_resource_is_served_and_has_a_sample(real, ours):
    expected = resources_of(real)
    assert resources_of(ours) == expected
    created = {
        (key[0], each["kind"]) for key, each in expected.items() if "create" in each["verbs"]
    }
    assert {(each["apiVersion"], each["kind"]) for each in SAMPLES} == created


def says_nothing(key, value):
    """Prose, what no client acts on, and what only repeats a default."""
    usual = {"default": ({}, "", 0), "list-type": ("atomic",), "map-type": ("granular",)}
    key = key.removeprefix("x-kubernetes-")
    return key in ("description", "unions", "group-version-kind") or value in usual.get(key, ())


def essentials(schema):
    if isinstance(schema, list):
        return [essentials(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {
        "properties": {name: essentials(it) for name, it in schema.get("properties", {}).items()}
    }
    for key, value in schema.items():
        if key not in kept and not says_nothing(key, value):
            kept[key] = essentials(value)
    return kept | kept.pop("allOf", [{}])[0]


@pytest.mark.parametrize("path", ["v2", "v3/api/v1", "v3/apis/apps/v1", "v3/apis/batch/v1"])
def test_openapi_has_the_real_schemas(real, ours, path):
    documents = [client.must("GET", f"/openapi/{path}") for client in (real, ours)]
    expected, given = (
        each.get("definitions") or each["components"]["schemas"] for each in documents
    )
    assert len(given) > 80
    for name, schema in given.items():
        assert essentials(schema) == essentials(expected[name]), name


@pytest.mark.parametrize("title", CORNERS)
def test_corners(model, real, ours, title):
    name = f"corner{list(CORNERS).index(title)}"
    difference = disagreement(model, real, ours, name, CORNERS[title])
    assert difference is None, difference


def documented_kinds():
    page = (ROOT / "docs/reference/kubernetes-formats.md").read_text()
    return set(re.findall(r"\w+", page.split("## Agreement with the real server")[1]))


def test_random_objects(model, real, ours):
    trials = Trials(model, real, ours)
    disagreements = list(filter(None, map(trials.run, range(FIRST_SEED, FIRST_SEED + TRIALS))))
    kinds = Counter(each.kind for each in disagreements)
    print(f"{len(disagreements)} of {TRIALS} disagree: {dict(kinds)}; {Counter(trials.statuses)}")
    shown = "\n\n".join(f"seed {each.number}: {each.text}" for each in disagreements[:30])
    assert len(disagreements) <= TRIALS / 100, shown
    assert set(kinds) <= documented_kinds(), shown
    accepted = sum(status < 300 for status in trials.statuses)
    assert 0.3 < accepted / TRIALS < 0.7, "the objects are one-sided"
