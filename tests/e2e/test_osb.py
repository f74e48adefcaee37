"""The broker over real connections: the founding bug, and the recipes in its page of the docs."""

import base64
import contextlib
import http.client
import json
import re
import time
import urllib.parse

import pytest
from support.raceway import ROOT, example_client, raceway, repeats

BUG = "osb-duplicate-provision"
SYMPTOM = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()


@pytest.mark.parametrize("fault", [BUG, "--conflict-on-duplicate"])
def test_the_naive_client_fails_every_time_with_one_fingerprint(fault):
    runs = repeats(5)
    naive = example_client(BUG, "naive")
    done = raceway("run", fault, "--repeat", runs, "--expect-failure", SYMPTOM, "--", naive)
    assert done.returncode == 0, done.stderr
    assert f"{runs} of {runs} runs failed" in done.stderr
    assert "1 distinct fingerprint" in done.stderr


@pytest.mark.parametrize("fault", [BUG, "--conflict-on-duplicate"])
def test_the_fixed_client_meets_the_same_fault_and_passes(fault):
    done = raceway("run", fault, "--", example_client(BUG, "fixed"))
    assert done.returncode == 0, done.stderr
    assert "osb.provision on orders-db -> 409" in done.stderr
    assert "orders-db is ready" in done.stdout


@pytest.mark.parametrize("form", ["naive", "fixed"])
def test_both_clients_pass_against_a_correct_broker(form):
    done = raceway("run", "--", example_client(BUG, form))
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("provision of orders-db: 202") == 2
    assert "note osb.duplicate on orders-db" in done.stderr


def test_a_command_that_never_provisions_does_not_pass():
    assert raceway("run", BUG, "--", "true").returncode == 123


def test_the_variables_follow_the_settings(serve, monkeypatch):
    monkeypatch.setenv("OSB_TOKEN", "the-real-one")
    assert "the-real-one" not in raceway("run", "--", "env").stdout
    server = serve('osb: {username: admin, password: "it\'s $ecret", token: t}')
    assert (server.env["OSB_URL"], server.env["OSB_TOKEN"]) == (server.url, "t")
    assert Platform(server).call("PUT", "db")[0] == 201


class Platform:
    def __init__(self, server, plan="sync"):
        self.server = server
        self.ids = {"service_id": "demo-service-id", "plan_id": f"{plan}-plan-id"}
        login = f"{server.env['OSB_USERNAME']}:{server.env['OSB_PASSWORD']}"
        self.headers = {
            "Authorization": "Basic " + base64.b64encode(login.encode()).decode(),
            "X-Broker-API-Version": "2.17",
        }

    def request(self, method, path, **query):
        query = urllib.parse.urlencode({**self.ids, "accepts_incomplete": "true", **query})
        body = json.dumps({**self.ids, "organization_guid": "org", "space_guid": "space"})
        target = f"/v2/service_instances/{path}?{query}"
        return method, target, body if method == "PUT" else None, self.headers

    def call(self, method, path, **query):
        status, text = self.server.request(*self.request(method, path, **query))
        return status, json.loads(text)

    def run(self, method, path, gone=(410,)):
        """Sends a write and polls ten times at most. Returns the last state, or else the status."""
        status, accepted = self.call(method, path)
        for _ in range(10 if status == 202 else 0):
            status, body = self.call(
                "GET", f"{path}/last_operation", operation=accepted["operation"]
            )
            if body.get("state") in ("succeeded", "failed"):
                return body["state"]
            if status in gone:
                break
        return status

    def time_out(self, instance):
        """Sends a provision, and hangs up once the broker has begun it."""
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        with contextlib.closing(connection):
            connection.request(*self.request("PUT", instance))
            deadline = time.monotonic() + 60
            while instance not in self.server.state().get("osb.instances", {}):
                assert time.monotonic() < deadline


def refused_cleanup(server, fixed):
    platform = Platform(server, "async")
    platform.time_out("db")
    assert platform.run("DELETE", "db") == 422
    if fixed:
        assert platform.run("DELETE", "db") == "succeeded"


def overtaken_bind(server, fixed):
    platform = Platform(server)
    assert platform.run("PUT", "db") == 201
    assert platform.run("PUT", "db/service_bindings/key") == 502
    assert platform.run("DELETE", "db/service_bindings/key") == 410
    if fixed:
        assert platform.run("DELETE", "db/service_bindings/key") == 200


def missing_410(server, fixed):
    platform = Platform(server, "async")
    assert platform.run("PUT", "db") == "succeeded"
    assert platform.run("DELETE", "db", gone=(404, 410) if fixed else (410,)) == 404


def endless_failure(server, fixed):
    platform = Platform(server, "async")
    for _ in range(3 if fixed else 10):
        assert platform.run("PUT", "db") == "failed"
        assert platform.run("DELETE", "db") == "succeeded"


@pytest.mark.parametrize("fixed", [False, True], ids=["naive", "fixed"])
@pytest.mark.parametrize(
    ("source", "client"),
    [
        ("cloud_controller_ng/issues/1091", refused_cleanup),
        ("gcp-service-broker/issues/119", overtaken_bind),
        ("brokerapi/pull/41", missing_410),
        ("service-catalog/issues/2505", endless_failure),
    ],
)
def test_a_recipe_fails_the_naive_client_and_passes_the_fixed_one(serve, source, client, fixed):
    page = (ROOT / "docs" / "guides" / "brokers.md").read_text()
    [recipe] = [text for text in re.findall(r"```yaml\n(.*?)```", page, re.S) if source in text]
    server = serve(recipe)
    client(server, fixed)
    verdict = server.verdict()
    assert all(fault["passed"] for fault in verdict["faults"]), verdict
    assert verdict["passed"] == fixed, verdict
    assert [finding for finding in verdict["findings"] if finding["level"] == "breach"] == []
