"""Starts an etcd and a kube-apiserver the way controller-runtime's envtest does."""

import contextlib
import http.client
import json
import os
import ssl
import subprocess
import time

from real.differential.apiserver import free_ports
from real.differential.client import head_of, parse
from support.raceway import raceway
from support.real import program

NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
PATIENCE_SECONDS = 180


def openssl(folder, command):
    subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)


def make_ca(folder, name):
    openssl(folder, f"req -x509 {NEW_KEY} -subj /CN={name} -keyout {name}.key -out {name}.crt")


def issue(folder, name, subject, usage="clientAuth", ca="ca"):
    """Writes NAME.crt and NAME.key, and returns both paths."""
    openssl(
        folder,
        f"req -x509 {NEW_KEY} -subj {subject} -CA {ca}.crt -CAkey {ca}.key"
        f" -addext basicConstraints=CA:FALSE -addext extendedKeyUsage={usage}"
        f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt",
    )
    return folder / f"{name}.crt", folder / f"{name}.key"


def make_certificates(folder):
    make_ca(folder, "ca")
    issue(folder, "apiserver", "/CN=localhost", "serverAuth")
    issue(folder, "admin", "/CN=admin/O=system:masters")
    openssl(folder, "ecparam -name prime256v1 -genkey -noout -out accounts.key")


def real_assets(folder):
    for package, version, name in [
        ("etcd", "3.4.16", "etcd"),
        ("kubernetes-server", "1.34.3", "kube-apiserver"),
    ]:
        (folder / name).symlink_to(program(package, version, name))
    return folder


def raceway_assets(folder):
    result = raceway("envtest", folder)
    assert result.stdout == f"{folder}\n", result.stderr
    return folder


class Session:
    """Requests with one client certificate, or with none, on one connection."""

    def __init__(self, port, ca_file, certificate=None):
        self.port = port
        self.tls = ssl.create_default_context(cafile=ca_file)
        if certificate:
            self.tls.load_cert_chain(*certificate)
        self.connection = self.connect()

    def connect(self):
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)

    def close(self):
        self.connection.close()

    def send(self, method, path, body=None, headers=None):
        """Returns a dictionary of status, type, warnings and body. A PATCH is a merge patch."""
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        data = None if body is None else json.dumps(body)
        self.connection.request(method, path, data, {"Content-Type": media} | (headers or {}))
        response = self.connection.getresponse()
        return head_of(response) | {"body": parse(response.read())}

    def must(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert reply["status"] < 300, f"{method} {path}: {reply}"
        return reply["body"]


class ControlPlane:
    """`folder` holds the certificates, and gets each program's log."""

    def __init__(self, assets, folder, flags=(), variables=None):
        self.assets, self.folder, self.flags = assets, folder, flags
        self.env = os.environ | (variables or {})
        self.port, self.etcd_port, self.peer_port = free_ports(3)
        self.processes = {}

    def session(self, certificate=None):
        return contextlib.closing(Session(self.port, self.folder / "ca.crt", certificate))

    def admin(self):
        return self.session((self.folder / "admin.crt", self.folder / "admin.key"))

    def launch(self, name, flags, connection, path):
        subprocess.run([self.assets / name, "--help"], check=True, capture_output=True)
        with open(self.folder / f"{name}.log", "w") as log:
            self.processes[name] = subprocess.Popen(
                [self.assets / name, *flags], cwd=self.folder, env=self.env, stdout=log, stderr=log
            )
        began = time.monotonic()
        while time.monotonic() - began < PATIENCE_SECONDS:
            assert self.processes[name].poll() is None, (self.folder / f"{name}.log").read_text()
            with contextlib.suppress(OSError), contextlib.closing(connection):
                connection.request("GET", path)
                if connection.getresponse().status == 200:
                    return
            time.sleep(max(0.0002, (time.monotonic() - began) / 100))
        raise AssertionError(f"{name} did not become ready")

    def start(self):
        etcd_url = f"http://127.0.0.1:{self.etcd_port}"
        etcd_flags = [
            f"--listen-client-urls={etcd_url}",
            f"--advertise-client-urls={etcd_url}",
            f"--listen-peer-urls=http://127.0.0.1:{self.peer_port}",
            f"--data-dir={self.folder}/etcd-{self.etcd_port}",
            "--unsafe-no-fsync=true",
            # Without this, a watch that gives no resourceVersion times out on a quiet resource.
            "--experimental-watch-progress-notify-interval=250ms",
        ]
        apiserver_flags = [
            f"--secure-port={self.port}",
            "--bind-address=127.0.0.1",
            f"--cert-dir={self.folder}",
            f"--client-ca-file={self.folder}/ca.crt",
            f"--etcd-servers={etcd_url}",
            "--authorization-mode=RBAC",
            "--allow-privileged=true",
            "--disable-admission-plugins=ServiceAccount",
            "--service-cluster-ip-range=10.0.0.0/24",
            f"--service-account-issuer=https://127.0.0.1:{self.port}/",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            # A real server needs these two where there is no network but loopback.
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            *self.flags,
        ]
        plain = http.client.HTTPConnection("127.0.0.1", self.etcd_port, timeout=60)
        with self.session() as anonymous:
            began = time.perf_counter()
            self.launch("etcd", etcd_flags, plain, "/health")
            self.launch("kube-apiserver", apiserver_flags, anonymous.connection, "/healthz")
            self.seconds_to_ready = time.perf_counter() - began

    def stop(self):
        """Ends both with SIGTERM, and returns their exit statuses by name."""
        for process in self.processes.values():
            process.terminate()
        return {name: process.wait(60) for name, process in self.processes.items()}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.kill()
            process.wait()
