"""Certificate faults as curl, OpenSSL, Ruby and kubectl report them."""

import datetime
import re
import subprocess

import pytest
from support.k8s import at_home, kubectl_program
from support.raceway import raceway
from support.tls import STALE_BUNDLE, append_new_root, await_lines

REST_CLIENT = """
require "rest-client"
begin
  RestClient::Request.execute(method: :get, url: ARGV[0], ssl_ca_file: ARGV[1], proxy: nil)
rescue RestClient::SSLCertificateNotVerified => error
  abort "#{error.class}: #{error.message}"
end
"""


def curl(server, bundle):
    return ["curl", "-fsS", "--cacert", bundle, f"https://localhost:{server.port}/api/v2/ping"]


def s_client(server, bundle):
    address = f"localhost:{server.port}"
    checks = ["-verify_return_error", "-verify_hostname", "localhost"]
    return ["openssl", "s_client", "-connect", address, "-CAfile", bundle, *checks]


def ruby(server, bundle):
    return ["ruby", "-e", REST_CLIENT, f"https://localhost:{server.port}/api/v2/ping", bundle]


def attempt(server, command):
    return subprocess.run(
        command, env=server.env, input="", capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize(
    ("client", "complaint"),
    [
        (curl, "SSL certificate problem: certificate has expired"),
        (s_client, r"depth=1 .*\nverify error:num=10:certificate has expired"),
        (ruby, r"SSLCertificateNotVerified: .*verify failed \(certificate has expired\)"),
    ],
)
def test_the_internal_bundle_has_expired_until_the_new_root_is_appended(serve, client, complaint):
    server = serve(STALE_BUNDLE)
    bundles = server.dir / "bundles"
    stale = attempt(server, client(server, bundles / "internal.pem"))
    assert stale.returncode != 0
    assert re.search(complaint, stale.stderr), stale.stderr
    assert [line["error"] for line in await_lines(server)] == ["certificate_expired"]

    append_new_root(server, "internal")
    for name in ["external.pem", "internal.pem"]:
        fresh = attempt(server, client(server, bundles / name))
        assert fresh.returncode == 0, fresh.stderr


def go_expired(days):
    return f"current time is after {days} days ago"


def relative(complaint):
    """Go's text with the expiry as a number of days, which is what tells certificates apart."""

    def replace(match):
        now, then = (datetime.datetime.fromisoformat(match[group]) for group in (1, 2))
        return go_expired(round((now - then) / datetime.timedelta(days=1)))

    return re.sub(r"current time (\S+) is after ([\dT:-]+Z)", replace, complaint)


GO_UNKNOWN = "certificate signed by unknown authority"


@pytest.mark.parametrize(
    ("settings", "curl_says", "depth", "kubectl_says"),
    [
        ("leaf: expired", "certificate has expired", 0, go_expired(1)),
        ("intermediate: expired", "certificate has expired", 1, go_expired(2)),
        ("intermediate: valid, bundles: {ca: first-expired}", "has expired", 2, go_expired(3)),
        ("leaf: not-yet-valid", "certificate is not yet valid", 0, " is before "),
        ("leaf: wrong-name", "no alternative certificate subject name", 0, "contain any IP SANs"),
        ("leaf: unknown-issuer", "unable to get local issuer certificate", 0, GO_UNKNOWN),
        ("leaf: self-signed", "self-signed certificate", 0, GO_UNKNOWN),
        ("issuer: second, bundles: {ca: first}", "unable to get local issuer", 0, GO_UNKNOWN),
    ],
)
def test_each_fault_has_its_own_error(cluster, settings, curl_says, depth, kubectl_says):
    server, bundle = cluster.server, cluster.server.dir / "ca.pem"
    cluster.load(f"tls: {{{settings}}}")
    cluster.run(*curl(server, bundle), status=60, complaint=curl_says)
    refusal = attempt(server, s_client(server, bundle)).stderr
    assert re.search(rf"depth={depth} .*\nverify error", refusal), refusal
    with cluster.start(kubectl_program(), "get", "--raw", "/version") as kubectl:
        assert kubectl_says in relative(kubectl.communicate(timeout=120)[1])
        assert kubectl.returncode == 1

    server.control("POST", "cert", "{leaf: valid, intermediate: valid, issuer: third}")
    cluster.run(*curl(server, bundle))
    cluster.kubectl("get", "--raw", "/version")


def run_kubectl(scenario, folder, *arguments):
    environment = at_home({"PATH": "/usr/bin:/bin"}, folder)
    return raceway("run", scenario, "--", kubectl_program(), *arguments, env=environment)


def test_a_running_kubectl_does_not_follow_a_rotation(tmp_path):
    result = run_kubectl("tls-ca-rotation", tmp_path, "get", "configmaps", "--watch")
    assert result.returncode == 1
    assert GO_UNKNOWN in result.stderr
    assert "FAILED: expectation" in result.stderr


def test_a_watch_outlives_a_rotation_and_a_new_kubectl_follows_it(cluster):
    with cluster.start(kubectl_program(), "get", "configmaps", "--watch", "-o", "name") as watcher:
        cluster.await_call("k8s.configmaps.watch")
        cluster.server.control("POST", "cert", "issuer: second")
        cluster.kubectl("create", "configmap", "late")
        assert "configmap/late\n" in watcher.stdout


def test_kubectl_gives_up_on_a_certificate_that_is_not_yet_valid(tmp_path):
    result = run_kubectl("tls-not-yet-valid", tmp_path, "get", "--raw", "/version")
    assert result.returncode == 1
    assert re.search(r"not yet valid: current time \S+ is before", result.stderr)
