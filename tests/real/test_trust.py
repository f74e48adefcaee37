"""Real clients trust Raceway, and still trust what the user's own variables named."""

import contextlib
import http.server
import os
import ssl
import subprocess
import threading

import pytest
from support import real
from support.raceway import raceway

NODE = "require('https').get(process.argv[1], () => process.exit(0))"
REQUESTS = "import requests, sys; requests.get(sys.argv[1])"
CLIENTS = {
    "curl": "curl -sS",
    "requests": f'/usr/bin/python3 -c "{REQUESTS}"',
    "node": f'node -e "{NODE}"',
}
CLEAN = {"PATH": os.environ["PATH"]}


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """A server with a certificate of its own. Yields its authority, and a folder of roots."""
    real.require_offline()
    folder = tmp_path_factory.mktemp("roots")
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out root.pem"
    name = "-subj /CN=own -addext subjectAltName=IP:127.0.0.1"
    for arguments in [f"{make} {name}", "rehash ."]:
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "root.pem", folder / "key")
    with contextlib.ExitStack() as stack:
        server = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
        server.socket = stack.enter_context(context.wrap_socket(server.socket, server_side=True))
        threading.Thread(target=server.serve_forever).start()
        stack.callback(server.shutdown)
        yield f"127.0.0.1:{server.server_port}", folder


@pytest.mark.parametrize(
    ("client", "variable", "name"),
    [
        ("curl", "SSL_CERT_DIR", ""),
        ("curl", "CURL_CA_BUNDLE", "root.pem"),
        ("requests", "REQUESTS_CA_BUNDLE", "root.pem"),
        ("node", "NODE_EXTRA_CA_CERTS", "root.pem"),
    ],
)
def test_a_client_trusts_raceway_and_the_roots_that_it_had(own_site, client, variable, name):
    site, folder = own_site
    ours, theirs = (f"{CLIENTS[client]} {url}" for url in ["$RACEWAY_HTTPS_URL", f"https://{site}"])

    def run(script, environment, *options):
        result = raceway("run", *options, "--", "sh", "-ec", script, env=environment)
        assert result.returncode == 0, result.stderr

    inherited = CLEAN | {variable: str(folder / name)}
    run(f"{ours}; ! {theirs}", CLEAN, "--allow-host", site)
    run(ours, inherited)
    run(f"{ours}; {theirs}", inherited, "--allow-host", site)
