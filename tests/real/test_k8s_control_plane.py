"""The real kube-controller-manager and kube-scheduler, with Raceway as their API server."""

import collections
import contextlib
import re
import subprocess

from real.differential.client import wait_for
from support import real
from support.k8s import Cluster

NODE = {
    "apiVersion": "v1",
    "kind": "Node",
    "metadata": {"name": "node"},
    "status": {
        "allocatable": {"cpu": "8", "memory": "8Gi", "pods": "110"},
        "conditions": [{"type": "Ready", "status": "True"}],
    },
}


@contextlib.contextmanager
def running(cluster, name, *flags):
    """Yields its log. The flags only keep it from opening a port and writing outside its folder."""
    log = cluster.folder / f"{name}.log"
    command = [real.program("kubernetes-server", "1.34.3", name), "--secure-port=0", *flags]
    command.append("--kubeconfig=" + cluster.env["KUBECONFIG"])
    with (
        open(log, "w") as output,
        subprocess.Popen(command, env=cluster.env, stdout=output, stderr=output) as process,
    ):
        try:
            yield log
        finally:
            process.kill()


def controllers(log, message):
    return collections.Counter(re.findall(f'"{message}".* controller="([^"]+)"', log.read_text()))


def test_every_controller_syncs_and_a_deployment_becomes_bound_pods(serve, tmp_path):
    cluster = Cluster(serve("k8s: {controllers: false}"), tmp_path)
    cluster.kubectl("create", "-f-", given=NODE)
    cluster.kubectl("patch", "node", "node", "-p", '{"spec": {"taints": null}}')
    cluster.kubectl("create", "deployment", "web", "--image=web", "--replicas=3")

    def nodes_of_pods():
        return [pod["spec"].get("nodeName") for pod in cluster.objects("pods").values()]

    def all_are_synced():
        started = controllers(manager_log, "Waiting for caches to sync")
        return len(started) >= 35 and not started - controllers(manager_log, "Caches are synced")

    with (
        running(cluster, "kube-scheduler") as scheduler_log,
        running(
            cluster, "kube-controller-manager", f"--flex-volume-plugin-dir={tmp_path}/plugins"
        ) as manager_log,
    ):
        wait_for(lambda: nodes_of_pods() == ["node"] * 3, "three bound Pods")
        wait_for(all_are_synced, "every controller")
        cluster.kubectl("delete", "deployment", "web")
        wait_for(
            lambda: all(
                pod["metadata"].get("deletionGracePeriodSeconds") == 30
                for pod in cluster.objects("pods").values()
            ),
            "the garbage collector",
        )
    assert len(nodes_of_pods()) == 3, "only a node can end a bound Pod's grace period"
    for log in (manager_log, scheduler_log):
        assert "Failed to watch" not in log.read_text()
    refused = {
        (line["call"], line["status"])
        for line in cluster.server.journal()
        if line["status"] >= 400 and line["status"] not in (404, 409)
    }
    assert refused == set()
