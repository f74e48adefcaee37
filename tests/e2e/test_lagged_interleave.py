"""A controller hears of another actor's write, and then reads the object from a stale cache."""

import http.client
import json

import pytest

SOURCES = "/apis/example.com/v1/namespaces/default/sources"
SCENARIO = """
k8s:
  resources: [{group: example.com, version: v1, kind: Source, plural: sources}]
given:
  - {call: k8s.sources.create, with: {metadata: {name: repo}, spec: {revision: 1}}}
faults:
  - match: k8s.deployments.list
    interleave: {call: k8s.sources.patch, with: {metadata: {name: repo}, spec: {revision: 2}}}
  - match: k8s.sources.patch
    lag: {from: k8s.sources.get, calls: 1}
"""


@pytest.mark.parametrize(("requeues", "final_revision"), [(False, 1), (True, 2)])
def test_only_a_controller_that_requeues_gets_the_new_revision(serve, requeues, final_revision):
    server = serve(SCENARIO)
    watch = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    watch.request("GET", SOURCES + "?watch=1")
    events = watch.getresponse()

    def reconcile():
        source = json.loads(server.request("GET", SOURCES + "/repo")[1])
        server.request("GET", "/apis/apps/v1/namespaces/default/deployments")
        return source["spec"]["revision"]

    for wanted in (1, 2):
        assert json.loads(events.readline())["object"]["spec"]["revision"] == wanted
        applied = reconcile()
        if requeues and applied != wanted:
            applied = reconcile()
    watch.close()
    assert applied == final_revision
    assert server.verdict()["passed"]
