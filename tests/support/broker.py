"""A broker that keeps every duty but the one that it is told to break."""

import itertools
import json
import threading
import urllib.parse

PASSWORD_MARK = "minted-password"
CATALOG = {
    "services": [
        {
            "id": "service-id",
            "name": "db",
            "bindable": True,
            "instances_retrievable": True,
            "bindings_retrievable": True,
            "plans": [{"id": "plan-id", "name": "small"}],
        }
    ]
}


class Broker:
    """Its `answer` is for support.upstream.stub. With `polls`, it works in the background, and an
    operation ends after that many polls. `habit` is one of the choices that the specification
    leaves open."""

    def __init__(self, flaw=None, polls=0, habit=None):
        self.flaw, self.polls, self.habit = flaw, polls, habit
        self.resources, self.operations = {}, {}
        self.numbers, self.lock = itertools.count(), threading.Lock()

    def answer(self, method, target, headers, body):
        url = urllib.parse.urlsplit(target)
        with self.lock:
            self.version = int(headers["X-Broker-API-Version"].split(".")[1])
            query = dict(urllib.parse.parse_qsl(url.query))
            status, content = self.route(method, url.path, query, json.loads(body or "{}"))
        return status, {}, json.dumps(content).encode()

    def route(self, method, path, query, body):
        if path.endswith("/v2/catalog"):
            return 200, CATALOG
        if path.endswith("/last_operation"):
            return self.poll(query["operation"])
        resource = self.resources.get(path)
        if method == "GET":
            return (200, resource["shown"]) if resource and resource["ready"] else (404, {})
        instance = self.resources.get(path.split("/service_bindings")[0])
        if instance is not resource and instance and instance["running"]:
            return self.busy(instance)
        if method == "DELETE":
            return self.delete(path, resource)
        if method == "PUT" and resource:
            return self.repeat(path, resource, body)
        if method == "PATCH":
            return self.update(path, resource)
        if "/service_bindings/" in path and not instance:
            return 404, {}
        self.resources[path] = {
            "asked": body,
            "shown": self.mint(),
            "ready": False,
            "running": None,
        }
        return self.start(path, "create")

    def mint(self):
        return {"credentials": {"password": f"{PASSWORD_MARK}-{next(self.numbers)}"}}

    def busy(self, resource):
        """Work also ends for a client that has lost its operation, and can only try again."""
        operation = self.operations[resource["running"]]
        operation["refusals"] = operation.get("refusals", 0) + 1
        if operation["refusals"] == 4:
            operation["left"] = 0
            self.finish(operation)
        body = {"error": "ConcurrencyError", "description": "Busy."}
        return 422, {} if self.flaw == "busy" else body

    def start(self, path, kind):
        resource = self.resources[path]
        operation = {"path": path, "kind": kind, "left": self.polls, "resource": resource}
        if not self.polls or ("/service_bindings/" in path and self.version < 14):
            self.finish(operation)
            return (201, resource["shown"]) if kind == "create" else (200, {})
        resource["running"] = name = f"{kind} &{next(self.numbers)}"
        self.operations[name] = operation
        return 202, {"operation": name}

    def finish(self, operation):
        path, resource = operation["path"], operation["resource"]
        resource.update(ready=True, running=None)
        if operation["kind"] == "delete":
            del self.resources[path]
        else:
            self.resources[path] = resource

    def poll(self, name):
        operation = self.operations[name]
        operation["left"] -= 1
        if operation.get("halted") or operation["left"] < 0:
            return 200, {"state": "failed" if operation.get("halted") else "succeeded"}
        if operation["left"] == 0:
            self.finish(operation)
        return 200, None if self.flaw == "answer" else {"state": "in progress"}

    def repeat_running(self, resource, kind):
        if not resource["running"].startswith(kind) or self.habit == "busy on repeats":
            return self.busy(resource)
        if self.flaw == "repeat_running/operation":
            self.operations[other := f"other {next(self.numbers)}"] = {"left": 0}
            return 202, {"operation": other}
        return (
            (200, {})
            if self.flaw == "repeat_running"
            else (202, {"operation": resource["running"]})
        )

    def repeat(self, path, resource, body):
        binds = "/service_bindings/" in path
        if (
            body != resource["asked"]
            and self.flaw != f"{'binding' if binds else 'instance'}_conflict"
        ):
            return 409, {}
        if resource["running"]:
            return self.repeat_running(resource, "create")
        if binds and self.flaw == "credentials":
            return 201, self.mint()
        return (409, {}) if self.flaw == "repeat_finished" else (200, resource["shown"])

    def update(self, path, resource):
        if not resource or self.habit == "no updates":
            return 422 if resource else 404, {"description": "No."}
        return (
            self.repeat_running(resource, "update")
            if resource["running"]
            else self.start(path, "update")
        )

    def delete(self, path, resource):
        if not resource:
            return 200 if self.flaw == "gone" else 410, {}
        running = self.operations.get(resource["running"])
        halts = self.habit == "halts" or self.flaw == "halt_creation"
        if running and running["kind"] == "create" and halts:
            running["halted"] = self.flaw != "halt_creation"
            del self.resources[path]
            return 200, {}
        if running:
            return self.repeat_running(resource, "delete")
        if self.flaw == "delete" and "/service_bindings/" in path:
            return 410 if resource.get("deleted") else 200, resource.update(deleted=True) or {}
        return self.start(path, "delete")
