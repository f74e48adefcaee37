"""Takes a case's steps on each server, and compares the replies."""

import base64
import http.client
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from real.differential.cases import METHODS, fill
from real.differential.client import attempts
from real.differential.compare import Masker, canonical, difference, remove_deliberate, values_at

CONTENT_TYPES = {
    "json": "application/json",
    "yaml": "application/yaml",
    "protobuf": "application/vnd.kubernetes.protobuf",
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "json-patch": "application/json-patch+json",
    "apply": "application/apply-patch+yaml",
}


def body_of(step):
    if "raw" in step:
        return step["raw"].encode()
    if "base64" in step:
        return base64.b64decode(step["base64"])
    return json.dumps(step["body"]).encode() if "body" in step else None


class Run:
    """One case on one server. For each step, `replies` holds a title, the step, its masked reply,
    and whether that is the reply that the step was written for."""

    def __init__(self, client, case):
        self.client = client
        self.case = case
        self.variables = case.variables()
        self.masker = Masker()
        self.authorizer_is_behind = False
        self.replies = []
        client.must("POST", "/api/v1/namespaces", {"metadata": {"name": case.namespace}})

    def headers_of(self, step):
        headers = {}
        if body_of(step) is not None or "type" in step:
            name = step.get("type", "merge" if "patch" in step else "json")
            headers["Content-Type"] = CONTENT_TYPES.get(name, name)
        if "token" in step:
            headers["Authorization"] = f"Bearer {step['token']}"
        elif step.get("as", "admin") != "admin":
            known = {"user": f"Bearer {self.case.user['token']}", "anonymous": None}
            headers["Authorization"] = known[step["as"]]
        return headers | step.get("headers", {})

    def keep_authorizer_current(self, method, path, headers):
        relies = "reviews" in path or {"Authorization", "Impersonate-User"} & set(headers)
        if relies and self.authorizer_is_behind:
            self.client.catch_up()
            self.authorizer_is_behind = False
        if method not in ("get", "watch") and path.startswith("/apis/rbac."):
            self.authorizer_is_behind = True

    def send(self, method, step, during):
        headers = self.headers_of(step)
        self.keep_authorizer_current(method, step[method], headers)
        if method != "watch":
            try:
                return self.client.send(method.upper(), step[method], body_of(step), headers)
            except http.client.RemoteDisconnected:
                if step.get("status") != "closed":
                    raise
                return {"status": "closed", "type": None, "warnings": [], "body": None}
        events, timeout = step.get("events"), step.get("timeout", 10)
        return self.client.watch(step[method], headers, lambda: self.take(during), events, timeout)

    def take_step(self, written):
        step = fill(written, self.variables)
        (method,) = set(step) & METHODS
        for _ in attempts(patience=30):
            reply = self.send(method, step, written.get("during", []))
            if has_arrived(reply, step):
                break
        for name, path in step.get("capture", {}).items():
            self.variables[name] = next(iter(values_at(reply, path)), f"<no {path}>")
        title = f"step {len(self.replies) + 1}, {method.upper()} {written[method]}"
        self.replies.append((title, step, self.masker.reply(reply, step), is_expected(reply, step)))

    def take(self, steps):
        for step in steps:
            self.take_step(step)
        return self.replies


def has_arrived(reply, step):
    return all(values_at(reply, path) == [value] for path, value in step.get("until", {}).items())


def is_expected(reply, step):
    status = step.get("status", step.get("until", {}).get("status"))
    return (
        (reply["status"] == status if status else reply["status"] < 300)
        and ("events" not in step or len(reply["body"]) == step["events"])
        and has_arrived(reply, step)
    )


def compare_case(case, real_client, our_client):
    with ThreadPoolExecutor() as pool:
        runs = pool.map(
            lambda client: Run(client, case).take(case.steps), (real_client, our_client)
        )
        real_replies, our_replies = runs
    problems = []
    for title, _, reply, as_written in real_replies:
        if os.environ.get("RACEWAY_TRANSCRIPT"):
            print(f"\n{case.id}, {title}\n{json.dumps(reply)}")
        if not as_written:
            pytest.fail(f"{title}: the case does not expect this:\n{canonical(reply)}", False)

    for (title, step, real, _), (_, _, ours, _) in zip(real_replies, our_replies, strict=False):
        if "differs" in step:
            remove_deliberate(real, ours, step["differs"])
        if diff := difference(real, ours):
            problems.append(f"{title}\n{diff}")
    if problems:
        pytest.fail("\n\n".join(problems[:3]), pytrace=False)
    assert len(our_replies) == len(real_replies)
