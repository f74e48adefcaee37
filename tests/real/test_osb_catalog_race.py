"""What a user of the real kubectl sees after the duplicate provision."""

import re
import subprocess

import pytest
from support import real
from support.raceway import ROOT, example_client

BUG = "osb-catalog-race"
SCENARIO = (ROOT / "scenarios" / f"{BUG}.yaml").read_text()
SYMPTOM = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()

STORY = [
    ("Warning", "ErrorWithParameters", 'secrets "orders-db-parameters" not found'),
    ("Normal", "Provisioning", "The instance is being provisioned asynchronously"),
    ("Warning", "ProvisionCallFailed", SYMPTOM),
    ("Warning", "ClusterServiceBrokerReturnedFailure", SYMPTOM),
    ("Normal", "ProvisionedSuccessfully", "The instance was provisioned successfully"),
]
EVENT = re.compile(r"^ +(\w+) +(\w+) +(.+?) +service-catalog-controller-manager +(.+)$", re.M)


@pytest.mark.parametrize(
    ("form", "story"),
    [("naive", STORY), ("fixed", [event for event in STORY if SYMPTOM not in event])],
)
def test_describe_tells_the_story_of_a_ready_instance(serve, tmp_path, form, story):
    server = serve(SCENARIO)

    def run(*command):
        return subprocess.check_output(command, env=server.env, text=True, timeout=120)

    program = real.program("kubernetes-client", "1.34.3", "kubectl")
    kubectl = [program, "--cache-dir", tmp_path, "--namespace", "demo"]
    run(example_client(BUG, form))

    events = EVENT.findall(run(*kubectl, "describe", "serviceinstance", "orders-db"))
    assert [(kind, reason, message) for kind, reason, _, message in events] == story
    assert "(x3 over" in events[0][2]
    run(*kubectl, "wait", "--for=condition=Ready", "--timeout=0", "serviceinstance/orders-db")
