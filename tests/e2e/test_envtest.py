"""`raceway envtest`, and client certificates. real/test_k8s_envtest.py has what a suite sees."""

import base64
import contextlib
import json
import subprocess

import pytest
from support import envtest
from support.raceway import raceway

MAPS = "/api/v1/namespaces/default/configmaps"
REQUESTS = "/apis/certificates.k8s.io/v1/certificatesigningrequests"


@pytest.fixture
def start(tmp_path):
    envtest.make_certificates(tmp_path)
    assets = envtest.raceway_assets(tmp_path / "it's a folder")
    return lambda *flags, **variables: envtest.ControlPlane(assets, tmp_path, flags, variables)


def test_a_scenario_applies_and_the_report_is_written_when_the_server_stops(start, tmp_path):
    (tmp_path / "s.yaml").write_text("""
k8s: {controllers: true}
faults: [{match: k8s.configmaps.create, reply: {error: Conflict}}]
expect: [{match: k8s.secrets.create, count: 1}]
""")
    with start(RACEWAY_SCENARIO="s.yaml", RACEWAY_REPORT="out") as plane, plane.admin() as admin:
        assert admin.send("POST", MAPS, {"metadata": {"name": "a"}})["status"] == 409
        admin.must("GET", "/api/v1/namespaces/default/serviceaccounts/default")
        assert plane.stop() == {"etcd": 0, "kube-apiserver": 123}
    verdict = json.loads((tmp_path / "out/verdict.json").read_text())
    assert (verdict["passed"], verdict["notes"]) == (False, [])


def test_a_flag_that_would_change_behaviour_is_reported_in_every_place(start, tmp_path):
    flags = ["--v", "4", "--etcd-prefix=/x", "--enable-admission-plugins", "AlwaysPullImages"]
    note = "the kube-apiserver flag --enable-admission-plugins=AlwaysPullImages is not supported"
    with start(*flags, RACEWAY_REPORT="out") as plane, plane.admin() as admin:
        (warning,) = admin.send("POST", MAPS, {"metadata": {"name": "a"}})["warnings"]
        assert admin.send("POST", MAPS, {"metadata": {"name": "b"}})["warnings"] == []
        plane.stop()
    (reported,) = json.loads((tmp_path / "out/verdict.json").read_text())["notes"]
    for text in (warning, reported["message"], (tmp_path / "kube-apiserver.log").read_text()):
        assert note in text


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ([], "needs --secure-port"),
        (["--secure-port=1", "--cert-dir=absent"], "cannot read absent/apiserver.crt"),
        (["--secure-port=1", "--tls-private-key-file=ca.key"], "a certificate and its key"),
        (["--secure-port=1", "--client-ca-file=absent.crt"], "cannot read absent.crt"),
    ],
)
def test_bad_flags_name_their_cause(start, tmp_path, flags, says):
    command = [start().assets / "kube-apiserver", *flags]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert says in result.stderr
    assert result.returncode == 125


def test_only_its_own_programs_are_replaced(tmp_path):
    assert raceway("envtest", tmp_path).returncode == 0
    assert raceway("envtest", tmp_path).returncode == 0
    (tmp_path / "etcd").unlink()
    (tmp_path / "kube-apiserver").write_text("the real one")
    result = raceway("envtest", tmp_path)
    assert (result.returncode, result.stdout) == (125, "")
    assert "kube-apiserver was not written by Raceway" in result.stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["the real one"]


def test_a_signed_request_gives_a_certificate_that_expires_on_an_open_connection(serve, tmp_path):
    server = serve("clock: manual")
    envtest.openssl(tmp_path, f"req -new {envtest.NEW_KEY} -subj /CN=ann -keyout key -out request")
    spec = {
        "request": base64.b64encode((tmp_path / "request").read_bytes()).decode(),
        "signerName": "kubernetes.io/kube-apiserver-client",
        "usages": ["client auth"],
        "expirationSeconds": 600,
    }
    approved = {"status": {"conditions": [{"type": "Approved", "status": "True"}]}}
    for method, path, media, body in [
        ("POST", REQUESTS, "json", {"metadata": {"name": "ann"}, "spec": spec}),
        ("PATCH", f"{REQUESTS}/ann/approval", "merge-patch+json", approved),
    ]:
        headers = {"Content-Type": f"application/{media}"}
        status, text = server.request(method, path, json.dumps(body), headers)
        assert status < 300, text
        stored = server.state()["k8s.certificatesigningrequests"]["ann"]["status"]
        assert ("certificate" in stored) == (body is approved)
    (tmp_path / "certificate").write_bytes(base64.b64decode(stored["certificate"]))
    files = tmp_path / "certificate", tmp_path / "key"
    with contextlib.closing(envtest.Session(server.port, server.dir / "ca.pem", files)) as ann:
        for advance, status in [("0", 200), ("10m", 200), ("1s", 401)]:
            server.control("POST", "clock", json.dumps({"advance": advance}))
            assert ann.send("GET", "/api")["status"] == status
    assert server.journal(call="k8s.discovery")[0]["caller"] == "ann"


def test_a_client_ca_must_be_a_certificate(tmp_path):
    (tmp_path / "s.yaml").write_text("k8s:\n  client_ca: ca.pem\n")
    assert "s.yaml:2: client_ca must be the text of" in raceway("check", tmp_path / "s.yaml").stderr
