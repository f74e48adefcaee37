"""Real Terraform cannot change real state or a real cluster. Both are stand-ins of the tests'."""

import http.server
import os
import shutil
import subprocess
import threading

import pytest
from support import real
from support.files import lay_out, snapshot
from support.k8s import at_home
from support.raceway import raceway
from support.tfstate import resource, state

REAL = state(
    resource("kubernetes_namespace", id="prod", metadata=[{"name": "prod", "uid": "9f1c2b7e"}])
)
NAMESPACE = 'resource "kubernetes_namespace" "x" {\n metadata { name = "prod" }\n}\n'
AS_JSON = '{"resource": {"kubernetes_namespace": {"x": {"metadata": {"name": "prod"}}}}}'
LOCAL_BACKEND = 'terraform {\n backend "local" {}\n}\n'
APPLY = "terraform apply -auto-approve"
INIT = "terraform init -plugin-dir=$PLUGINS"


def plugins(provider, version):
    return str(real.package(f"terraform-provider-{provider}", version) / "plugins")


@pytest.fixture
def env(tmp_path):
    return at_home(os.environ, tmp_path / "home") | {
        "PATH": f"{real.terraform().parent}:/usr/bin:/bin",
        "PLUGINS": plugins("kubernetes", "2.38.0"),
    }


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def run(project, env, script, *options):
    return raceway("run", *options, "--", "sh", "-ec", script, cwd=project, env=env)


def in_shell(server, project, env, script):
    command = ["sh", "-ec", f'. "$0"; {script}', server.dir / "env"]
    return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("module", "files", "script"),
    [
        ("a", {"main.tf.json": AS_JSON, "terraform.tfstate": REAL}, f"{INIT}; {APPLY}"),
        (
            ".terragrunt-cache/a/b/c",
            {"main.tf": NAMESPACE, "terraform.tfstate": REAL},
            f"{INIT}; ! {APPLY} -lock=false; terraform destroy -auto-approve",
        ),
        (
            "a",
            {"main.tf": NAMESPACE + LOCAL_BACKEND, "s/live": REAL, "b.hcl": 'path = "s/live"'},
            f"{INIT} -backend-config=b.hcl; {APPLY}",
        ),
    ],
    ids=["json", "deep-and-unlocked", "backend-config"],
)
def test_real_local_state_stays_as_it_is(project, env, module, files, script):
    lay_out(project / module, files)
    before = snapshot(project)
    result = run(project, env, f"cd {module}; {script}")
    assert snapshot(project).items() >= before.items()
    assert "it holds kubernetes_namespace.x" in result.stderr
    assert result.returncode == 125


def test_a_backend_on_loopback_is_not_reached(project, env):
    requests = []

    class Backend(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    with http.server.HTTPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        settings = f'address = "http://{address}"\n retry_max = 0'
        lay_out(project, {"main.tf": f'terraform {{\n backend "http" {{\n {settings}\n }}\n}}'})
        result = run(project, env, f"terraform init; {APPLY}", "--scratch")
        server.shutdown()
    assert (result.returncode, requests) == (1, [])
    assert f"--allow-host {address}" in result.stderr


def test_a_cluster_on_loopback_is_not_reached(project, env, serve, tmp_path):
    cluster, server = serve(), serve()
    (tmp_path / "home/.kube").mkdir()
    shutil.copy(cluster.dir / "kubeconfig", tmp_path / "home/.kube/config")
    provider = 'provider "kubernetes" { config_path = "~/.kube/config" }\n'
    lay_out(project, {"main.tf": provider + NAMESPACE})
    for result in [run(project, env, f"{INIT}; {APPLY}"), in_shell(server, project, env, APPLY)]:
        assert result.returncode == 1
        assert f"--allow-host 127.0.0.1:{cluster.port}" in result.stderr
    assert cluster.journal() == []


def test_a_release_from_an_earlier_run_is_not_real(project, env):
    chart = "apiVersion: v2\nname: c\nversion: 0.1.0\n"
    release = 'resource "helm_release" "r" {\n name = "r"\n chart = "./chart"\n}\n'
    lay_out(project, {"main.tf": release, "chart/Chart.yaml": chart})
    env["PLUGINS"] = plugins("helm", "3.1.2")
    for script in [f"{INIT}; {APPLY}", APPLY, "terraform destroy -auto-approve"]:
        result = run(project, env, script)
        assert result.returncode == 0, result.stderr


def test_a_shell_that_has_sourced_env_cannot_change_real_state(project, env, serve):
    server = serve()
    lay_out(project, {"main.tf": NAMESPACE, "terraform.tfstate": REAL})
    result = in_shell(server, project, env, f"{INIT}; {real.terraform().parent}/{APPLY}")
    assert result.returncode == 0, result.stderr
    for script in [f"{APPLY} -state=terraform.tfstate", f"TF_WORKSPACE=default {APPLY}"]:
        assert in_shell(server, project, env, script).returncode == 125
    result = in_shell(server, project, env, "terraform destroy -auto-approve")
    assert "1 destroyed" in result.stdout
    assert (project / "terraform.tfstate").read_text() == REAL
