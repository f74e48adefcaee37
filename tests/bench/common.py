"""What both benchmarks need: servers, the broker's requests, and tables."""

import base64
import contextlib
import json
import sys
import tempfile
from pathlib import Path

from bench.wire import request
from support.raceway import Server

RBAC = "/apis/rbac.authorization.k8s.io/v1"
MERGE_PATCH = {"Content-Type": "application/merge-patch+json"}
BROKER_LOGIN = {
    "X-Broker-API-Version": "2.17",
    "Authorization": "Basic " + base64.b64encode(b"platform:raceway").decode(),
}
PLAN = {"service_id": "demo-service-id", "plan_id": "sync-plan-id"}
INSTANCE = PLAN | {"organization_guid": "org", "space_guid": "space"}


@contextlib.contextmanager
def new_folder():
    with tempfile.TemporaryDirectory() as path:
        yield Path(path)


@contextlib.contextmanager
def serving(**scenario):
    """Yields a Raceway with no AWS quotas."""
    with new_folder() as folder:
        server = Server(folder, json.dumps({"aws": {"quotas": False}} | scenario), [])
        try:
            yield server
        finally:
            server.stop()


def broker(method, path, body=""):
    return request(method, f"/v2/{path}", body, BROKER_LOGIN)


def binding(name, user):
    return {
        "metadata": {"name": name},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"},
        "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": user}],
    }


def progress(text):
    print(text, file=sys.stderr, flush=True)


def table(heads, rows):
    """Markdown, with all columns but the first aligned to the right."""
    lines = [f"| {' | '.join(row)} |" for row in [heads, *rows]]
    lines.insert(1, "|---|" + "--:|" * (len(heads) - 1))
    return "\n".join(lines)
