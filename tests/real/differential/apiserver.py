"""Runs a real kube-apiserver on loopback, with etcd and, if asked, the controller manager."""

import contextlib
import csv
import json
import socket
import subprocess

from real.differential.client import ADMIN, Client, wait_for
from support.real import program

RBAC = "/apis/rbac.authorization.k8s.io/v1"
ISSUER = "https://kubernetes.default.svc.cluster.local"
CONTROLLERS = [
    "clusterrole-aggregation-controller",
    "garbage-collector-controller",
    "namespace-controller",
    "root-ca-certificate-publisher-controller",
    "serviceaccount-controller",
    "serviceaccount-token-controller",
]


class RealClient(Client):
    sentinels = 0

    def catch_up(self):
        """The authorizer follows each RBAC kind in order, so a later grant through all four
        being in force shows that every earlier write is."""
        self.sentinels += 1
        mark = f"sentinel-{self.sentinels}"
        metadata = {"name": "sentinel"}
        for kind, base in (("Role", f"{RBAC}/namespaces/kube-node-lease"), ("ClusterRole", RBAC)):
            rule = {"apiGroups": [mark], "resources": [kind], "verbs": ["get"]}
            binding = {
                "metadata": metadata,
                "roleRef": {"kind": kind, "name": "sentinel"},
                "subjects": [{"kind": "User", "name": mark}],
            }
            path = f"{base}/{kind.lower()}"
            self.must("PUT", f"{path}s/sentinel", {"metadata": metadata, "rules": [rule]})
            self.must("PUT", f"{path}bindings/sentinel", binding)

        def allows(kind):
            asked = {"namespace": "kube-node-lease", "group": mark, "resource": kind, "verb": "get"}
            review = {"spec": {"user": mark, "resourceAttributes": asked}}
            path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
            return self.must("POST", path, review)["status"]["allowed"]

        wait_for(lambda: allows("Role") and allows("ClusterRole"), "the real authorizer")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


def write_credentials(folder, users, port):
    for command in (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        " -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt",
        "ecparam -name prime256v1 -genkey -noout -out accounts.key",
    ):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    with open(folder / "tokens.csv", "w") as tokens:
        csv.writer(tokens).writerows(
            [user["token"], user["name"], user.get("uid", ""), ",".join(user["groups"])]
            for user in users
        )
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "tls.crt"}
    kubeconfig = {
        "current-context": "real",
        "clusters": [{"name": "real", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": ADMIN["token"]}}],
        "contexts": [{"name": "real", "context": {"cluster": "real", "user": "admin"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))


def etcd_command(url, peer_url):
    return [
        program("etcd", "3.4.16", "etcd"),
        "--unsafe-no-fsync",
        # Without this, a watch that gives no resourceVersion times out on a quiet resource.
        "--experimental-watch-progress-notify-interval=250ms",
        f"--listen-client-urls={url}",
        f"--advertise-client-urls={url}",
        f"--listen-peer-urls={peer_url}",
        f"--initial-advertise-peer-urls={peer_url}",
        f"--initial-cluster=default={peer_url}",
    ]


def apiserver_command(port, etcd_url):
    return [
        program("kubernetes-server", "1.34.3", "kube-apiserver"),
        f"--etcd-servers={etcd_url}",
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",  # or a loopback address is refused
        "--feature-gates=WatchList=false",  # streaming lists need a newer etcd
        "--service-cluster-ip-range=10.96.0.0/16",
        "--tls-cert-file=tls.crt",
        "--tls-private-key-file=tls.key",
        "--allow-privileged=true",
        "--authorization-mode=RBAC",
        "--token-auth-file=tokens.csv",
        f"--service-account-issuer={ISSUER}",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
    ]


def controller_manager_command():
    return [
        program("kubernetes-server", "1.34.3", "kube-controller-manager"),
        "--kubeconfig=kubeconfig",
        f"--controllers={','.join(CONTROLLERS)}",
        "--root-ca-file=tls.crt",
        "--service-account-private-key-file=accounts.key",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=1000",
        "--kube-api-burst=1000",
    ]


@contextlib.contextmanager
def real_apiserver(folder, users, controllers):
    """Yields a client of a new, empty cluster. Each program's log is left in `folder`."""
    port, etcd_port, peer_port = free_ports(3)
    etcd_url = f"http://127.0.0.1:{etcd_port}"
    write_credentials(folder, users, port)
    processes = []

    def start(command):
        with open(folder / f"{command[0].name}.log", "w") as log:
            processes.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))

    def serves(path):
        assert all(process.poll() is None for process in processes), f"see the logs in {folder}"
        with contextlib.suppress(OSError):
            return client.send("GET", path)["status"] == 200

    client = RealClient(port, folder / "tls.crt")
    try:
        start(etcd_command(etcd_url, f"http://127.0.0.1:{peer_port}"))
        start(apiserver_command(port, etcd_url))
        wanted = ["/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-node-lease"]
        wait_for(lambda: all(map(serves, wanted)), "kube-apiserver", patience=180)
        if controllers:
            start(controller_manager_command())
            account = "/api/v1/namespaces/default/serviceaccounts/default"
            wait_for(lambda: serves(account), "kube-controller-manager", patience=180)
        yield client
    finally:
        client.close()
        for process in processes:
            process.kill()
            process.wait()
