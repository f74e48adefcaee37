"""A CA rotation under client-go 0.34, which never reads its file again, and 0.36, which does.

The newer one looks only every five minutes, so this takes seven and CI leaves it out. From tests/:

    ../scripts/offline python3 -m pytest real/slow_tls_rotation.py
"""

import concurrent.futures

from support.k8s import at_home, helm_program, kubectl_program
from support.raceway import ROOT, raceway

FIXTURES = ROOT / "tests" / "real" / "tls"
UNKNOWN = "certificate signed by unknown authority"
KUBECTL = """
"$0" create -f chart/templates/deployment.yaml
"$0" wait --for=condition=Available deployment/web --timeout 7m
"""
HELM = '"$0" install web chart --wait --timeout 7m'


def test_only_the_newer_client_outlasts_a_rotation(tmp_path):
    def wait_with(program, script):
        command = ["run", "rotation-while-waiting.yaml", "--", "/bin/sh", "-ec", script, program]
        environment = at_home({}, tmp_path / program.name)
        return raceway(*command, cwd=FIXTURES, env=environment, timeout=600)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        programs = [kubectl_program(), helm_program("4.2.0")]
        affected, fixed = pool.map(wait_with, programs, [KUBECTL, HELM])
    assert UNKNOWN in affected.stderr
    assert "timed out waiting for the condition" in affected.stderr
    assert affected.returncode == 1
    assert UNKNOWN in fixed.stderr
    assert fixed.returncode == 0, fixed.stderr
