"""Forbidden just after the grant, with the example clients over TLS."""

import json
import os

from support.raceway import ROOT, example_client, raceway, repeats

BUG = "k8s-grant-lag"
NAIVE, FIXED = example_client(BUG, "naive"), example_client(BUG, "fixed")
SYMPTOM = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()


def test_the_naive_client_is_forbidden():
    result = raceway("run", BUG, "--", NAIVE)
    assert result.returncode == 1
    assert f'User "system:serviceaccount:default:scanner" {SYMPTOM}' in result.stderr
    assert "late-grant" in result.stderr


def test_the_naive_client_fails_every_time(tmp_path):
    arguments = ["--repeat", repeats(5), "--expect-failure", SYMPTOM]
    result = raceway("run", BUG, *arguments, "--", NAIVE, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_the_naive_client_passes_without_the_lag():
    result = raceway("run", "--", NAIVE)
    assert result.returncode == 0, result.stderr


def test_the_fixed_client_waits_for_the_authorizer():
    result = raceway("run", BUG, "--", FIXED)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("waiting") == 2
    assert "Scanned the ConfigMaps" in result.stdout


def test_a_report_names_the_account_and_holds_no_token(tmp_path):
    raceway("run", BUG, "--report", tmp_path, "--", NAIVE)
    report = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "system:serviceaccount:default:scanner" in report
    assert "admin-token" not in report
    assert "eyJ" not in report  # how every JWT starts


def test_no_variable_leads_to_a_real_cluster():
    sealed = ["KUBE_HOST", "KUBE_CONFIG_PATHS", "KUBERNETES_SERVICE_HOST", "HELM_KUBEAPISERVER"]
    inherited = dict.fromkeys([*sealed, "KUBECONFIG", "KUBEBUILDER_ASSETS"], "inherited")
    result = raceway("run", "--", "env", env=os.environ | inherited)
    kept = [line for line in result.stdout.splitlines() if line.endswith("=inherited")]
    assert kept == ["KUBEBUILDER_ASSETS=inherited"]


def test_the_kubeconfig_names_the_files_of_this_server(serve):
    server = serve()
    with open(server.env["KUBECONFIG"]) as file:
        (entry,) = json.load(file)["clusters"]
    assert entry["cluster"] == {
        "server": server.env["RACEWAY_HTTPS_URL"],
        "certificate-authority": str(server.dir / "ca.pem"),
    }
