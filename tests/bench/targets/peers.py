"""The servers that Raceway is compared with. Each stage yields its loads by name."""

import contextlib
import json
import re
import socket
import subprocess
import time

from bench.common import new_folder
from bench.targets import calls
from bench.targets.wrk import FIRST, SERIAL, Load, filled_in, numbered
from bench.wire import must, request
from real.differential.apiserver import free_ports, real_apiserver
from real.differential.client import ADMIN
from support.k8s_protobuf import MEDIA_TYPE
from support.real import package, program

CONSTANT = f"<a>{'x' * 893}</a>"
PATIENCE_SECONDS = 180

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off; keepalive_requests 100000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    %s
}
"""


def answers(port):
    with contextlib.suppress(OSError), socket.socket() as peer:
        peer.connect(("127.0.0.1", port))
        peer.sendall(b"GET /version HTTP/1.0\r\n\r\n")
        return peer.recv(1)


@contextlib.contextmanager
def running(command, port):
    """Yields the process, and the seconds from starting it to its first answer."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while not answers(port):
            patient = time.perf_counter() - began < PATIENCE_SECONDS
            assert process.poll() is None and patient, f"{command} did not start"
            time.sleep(50e-6)
        yield process, time.perf_counter() - began
    finally:
        process.terminate()
        process.wait()


def nginx_command(folder, port, servers=None):
    constant = f"server {{ listen 127.0.0.1:{port}; return 200 '{CONSTANT}'; }}"
    (folder / "nginx.conf").write_text(NGINX % (servers or constant))
    return ["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]


@contextlib.contextmanager
def nginx():
    (port,) = free_ports(1)
    with new_folder() as folder, running(nginx_command(folder, port), port):
        yield {"nginx": Load(f"http://127.0.0.1:{port}")}


@contextlib.contextmanager
def wiremock():
    (port,) = free_ports(1)
    (jar,) = package("wiremock", "3.13.2").rglob("wiremock-standalone-*.jar")
    stub = {"request": {"url": "/"}, "response": {"status": 200, "body": CONSTANT}}
    with new_folder() as folder:
        (folder / "mappings").mkdir()
        (folder / "mappings" / "stub.json").write_text(json.dumps(stub))
        command = ["java", "-jar", jar, "--port", str(port), "--bind-address", "127.0.0.1"]
        # Its journal has no bound of its own, and a minute's requests would fill the heap.
        with running([*command, "--root-dir", folder, "--no-request-journal"], port):
            yield {"WireMock": Load(f"http://127.0.0.1:{port}")}


@contextlib.contextmanager
def moto():
    (port,) = free_ports(1)
    url = f"http://127.0.0.1:{port}"

    new_vpc = calls.signed("ec2", "Action=CreateVpc&Version=2016-11-15&CidrBlock=10.0.0.0/16")

    def reset():
        """moto slows down as it fills up. The seed gives the VPC the same id each time."""
        must(port, request("POST", "/moto-api/reset"))
        must(port, request("POST", "/moto-api/seed?a=1"))
        vpc = re.search(rb"<vpcId>(.*?)<", must(port, new_vpc)[0].body)[1]
        create = calls.group_create(vpc.decode())
        for each in numbered(create, calls.USUAL_OBJECTS):
            must(port, each)
        return create

    with running([program("moto", "5.1.22", "moto_server"), "-p", str(port)], port):
        yield {
            "moto read": Load(url, calls.GROUP_READ, calls.USUAL_OBJECTS, reset),
            "moto create": Load(url, reset(), prepare=reset),
        }


@contextlib.contextmanager
def apiserver():
    with (
        new_folder() as folder,
        real_apiserver(folder, [ADMIN, calls.USER], controllers=False) as client,
    ):
        for path, body in calls.GRANTS.items():
            client.must("POST", path, body)
        for number in range(FIRST, FIRST + calls.USUAL_OBJECTS):
            body = json.dumps(calls.BINDING).replace(SERIAL, str(number))
            client.must("POST", calls.BINDINGS, json.loads(body))
        for number in range(FIRST, FIRST + calls.LISTED):
            body = filled_in(calls.DEPLOYMENT, number, number)
            client.must(
                "POST", calls.deployments("kube-public"), body, {"Content-Type": MEDIA_TYPE}
            )
        client.catch_up()
        url = f"https://127.0.0.1:{client.port}"
        yield {
            "kube-apiserver read": Load(url, calls.BINDING_READ, calls.USUAL_OBJECTS),
            "kube-apiserver list": Load(url, calls.DEPLOYMENT_LIST, connections=1),
            "kube-apiserver Deployment create": Load(url, calls.DEPLOYMENT_CREATE),
            "kube-apiserver create": Load(url, calls.BINDING_CREATE),
            "kube-apiserver patch": Load(url, calls.BINDING_PATCH, calls.USUAL_OBJECTS),
        }
