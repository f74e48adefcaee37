"""The stale bundle with the example clients, bad bundle files, and real sites kept out of reach."""

import json
import os
import subprocess

import pytest
from support.raceway import ROOT, example_client, raceway, repeats
from support.tls import EXPIRED, STALE_BUNDLE, append_new_root

BUG = "tfe-stale-bundle"
NAIVE, FIXED = example_client(BUG, "naive"), example_client(BUG, "fixed")
SYMPTOM = (ROOT / "clients" / BUG / "symptom.txt").read_text().strip()


def test_the_naive_client_hangs_after_its_plan_every_time(tmp_path):
    arguments = ["--repeat", repeats(3), "--expect-failure", SYMPTOM]
    result = raceway("run", BUG, *arguments, "--", NAIVE, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "The plan has finished.\nWaiting for cost estimate to complete...\n" in result.stdout


def test_the_fixed_client_mends_the_bundle():
    result = raceway("run", BUG, "--", FIXED)
    assert result.returncode == 0, result.stderr
    assert "bundles/internal.pem: SSL certificate problem: certificate has expired" in result.stdout
    assert "The policy check has passed." in result.stdout


def test_a_report_has_the_reason_and_no_secret(tmp_path):
    raceway("run", BUG, "--report", tmp_path, "--", "env", "TFE_TOKEN=s3cret", NAIVE)
    assert EXPIRED in (tmp_path / "journal.jsonl").read_text()
    report = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "s3cret" not in report
    assert "_archivist" not in report


def test_a_bad_bundle_file_is_a_failure_that_says_so(serve):
    server = serve(STALE_BUNDLE)
    assert subprocess.run([NAIVE], env=server.env, capture_output=True).returncode == 1
    (key,) = server.state()["tfe.runs"]
    bundle = server.dir / "bundles" / "internal.pem"

    def poll():
        path = f"/api/v2/cost-estimates/ce-{key}"
        _, text = server.request("GET", path, headers={"Authorization": "Bearer any"})
        return json.loads(text)["data"]["attributes"]["status"]

    for make, reason in [
        (lambda: None, "the bundle cannot be read (No such file or directory)"),
        (bundle.touch, "the bundle is empty"),
        (lambda: bundle.write_bytes(b"\0\xff" * 99), "the bundle is malformed"),
        (lambda: bundle.write_bytes(bytes(2 << 20)), "the bundle cannot be read (File too large)"),
        (lambda: os.mkfifo(bundle), "the bundle cannot be read (Not a regular file)"),
    ]:
        bundle.unlink(missing_ok=True)
        make()
        assert poll() == "pending"
        assert server.journal()[-1]["detail"]["reason"].startswith(reason)
    bundle.unlink()
    append_new_root(server, "internal")
    assert poll() == "finished"


def test_no_variable_leads_to_a_real_site():
    sealed = ["TF_TOKEN_real_test", "TF_CLOUD_HOSTNAME", "TFE_TOKEN", "TFE_HOSTNAME", "TFE_ADDRESS"]
    sealed += ["TFC_AGENT_TOKEN", "HCP_CLIENT_SECRET", "ATLAS_TOKEN"]
    kept = ["TF_CLI_CONFIG_FILE", "TF_CLOUD_ORGANIZATION"]
    result = raceway("run", "--", "env", env=os.environ | dict.fromkeys(sealed + kept, "inherited"))
    left = [
        line.split("=")[0] for line in result.stdout.splitlines() if line.endswith("=inherited")
    ]
    assert sorted(left) == kept


def backend(kind, host=None):
    named = f'hostname = "{host}"' if host else ""
    return f'terraform {{\n  {kind} {{\n    workspaces {{ name = "a" }}\n    {named}\n  }}\n}}\n'


REMOTE = 'backend "remote"'
REAL = backend("cloud", "tfe.real.test")
NOTED = json.dumps({"backend": {"type": "remote", "config": {"hostname": "tfe.real.test"}}})


@pytest.mark.parametrize(
    ("files", "allowed", "starts"),
    [
        ({"main.tf": REAL}, "tfe.real.test", False),
        ({"envs/a/main.tf": REAL}, "a.test,.real.test", False),
        ({"main.tf": backend(REMOTE)}, "*", False),
        ({"main.tf": backend(REMOTE), ".terraform/terraform.tfstate": NOTED}, "real.test", False),
        ({"main.tf": REAL}, "registry.real.test", True),
        ({"main.tf": REAL}, "eal.test", True),
        ({"main.tf": backend("cloud") + 'x {\n hostname = "tfe.real.test"\n}'}, "real.test", True),
        ({"z.tf": REAL, "override.tf": backend('backend "local"')}, "real.test", True),
    ],
)
def test_an_allowed_host_may_not_be_the_backend_s(tmp_path, files, allowed, starts):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = raceway("run", "--allow-host", allowed, "--", "touch", "started", cwd=tmp_path)
    assert result.returncode == (0 if starts else 125), result.stderr
    assert (tmp_path / "started").exists() == starts
