"""Sends the same random objects to the real server and to Raceway, and lists where they disagree.

Each sample is stored once on both. A trial is then a dry run, so trials do not affect each other:
it creates a changed copy of a sample, or updates the stored one with it.
"""

import json
import random
import re
from dataclasses import dataclass

from real.differential.client import head_of, parse
from real.differential.compare import UUID, canonical, difference
from real.objects.generator import Generator
from support import k8s_protobuf
from support.k8s_samples import SAMPLES, renamed

NOW = re.compile(r"20(?!24)\d\d-\d\d-\d\dT[\d:.]+Z")
TOKEN_VOLUME = re.compile(r"kube-api-access-\w{5}")


@dataclass
class Disagreement:
    number: int
    kind: str
    text: str


def collection_of(client, sample):
    """The path of the sample's collection, and whether its objects are stored."""
    prefix = "/api/v1" if sample["apiVersion"] == "v1" else f"/apis/{sample['apiVersion']}"
    resources = client.must("GET", prefix)["resources"]
    found = next(each for each in resources if each["kind"] == sample["kind"])
    namespace = "/namespaces/default" * found["namespaced"]
    return f"{prefix}{namespace}/{found['name']}", "update" in found["verbs"]


def hide_choices(value, sent):
    """Masks what a server chooses for itself: ids, versions, the time, addresses and ports."""
    text = json.dumps(value)
    for pattern in (UUID, NOW, TOKEN_VOLUME):
        text = pattern.sub("<chosen>", text)
    value = json.loads(text)
    metadata, spec = value.get("metadata", {}), value.get("spec", {})
    metadata.pop("resourceVersion", None)
    # The real server's own background loops are managers too, and one writes this status.
    entries = metadata.pop("managedFields", [])
    metadata["managedFields"] = [each for each in entries if each.get("subresource") != "status"]
    if value["kind"] == "FlowSchema":
        value.pop("status", None)
    if value["kind"] == "SelfSubjectRulesReview":
        for key in ("resourceRules", "nonResourceRules"):
            value["status"][key].sort(key=canonical)
    if not sent.get("metadata", {}).get("name") and "name" in metadata:
        value = json.loads(json.dumps(value).replace(metadata["name"], "<generated>"))
    elif value["kind"] == "Service" and spec.get("clusterIP") != "None":
        for owner in (spec, *spec.get("ports", [])):
            for key in {"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"} & set(owner):
                owner[key] = "<chosen>"
    return value


def outcome(model, client, method, path, sent, as_protobuf):
    """The status, with the refused fields or else the object as it would be stored."""
    type = model.kinds[sent["apiVersion"], sent["kind"]]
    body = k8s_protobuf.encode(type, sent) if as_protobuf else json.dumps(sent).encode()
    media_type = k8s_protobuf.MEDIA_TYPE if as_protobuf else "application/json"
    headers = {"Content-Type": media_type, "Accept": media_type}
    response = client.start(client.connection, method, path, body, headers)
    reply, data = head_of(response), response.read()
    value = (
        k8s_protobuf.decode(model, data)
        if reply["type"] == k8s_protobuf.MEDIA_TYPE
        else parse(data)
    )
    if reply["status"] < 300:
        return {"status": reply["status"], "object": hide_choices(value, sent)}, ""
    causes = value.get("details", {}).get("causes", []) if reply["status"] == 422 else []
    fields = sorted({cause.get("field", "") for cause in causes})
    return {"status": reply["status"], "refused": fields}, value["message"]


class Trials:
    def __init__(self, model, real, ours):
        self.model, self.clients = model, (real, ours)
        self.types = [model.kinds[each["apiVersion"], each["kind"]] for each in SAMPLES]
        self.generator = Generator(random.Random(), zip(self.types, SAMPLES, strict=True))
        self.collections = [collection_of(real, sample) for sample in SAMPLES]
        for client in self.clients:
            self.store(client)
        self.statuses = []

    def store(self, client):
        accounts = "/api/v1/namespaces/default/serviceaccounts"
        client.send("POST", accounts, {"metadata": {"name": "default"}})
        for sample, (path, is_stored) in zip(SAMPLES, self.collections, strict=True):
            if is_stored:
                client.send("POST", path, sample)
                client.must("GET", f"{path}/{sample['metadata']['name']}")

    def requests(self, seed):
        """The same request for each server, but for what each has chosen in a stored object."""
        rng = self.generator.rng
        rng.seed(seed)
        index, as_protobuf = rng.randrange(len(SAMPLES)), rng.random() < 0.5
        path, is_stored = self.collections[index]
        method, sent, choices = "POST", renamed(SAMPLES[index], "fresh"), {}
        if is_stored and rng.random() < 0.35:
            method, path = "PUT", f"{path}/{SAMPLES[index]['metadata']['name']}"
            sent, ours = (client.must("GET", path) for client in self.clients)
            sent["metadata"].pop("managedFields", None)
            choices = dict(differing_leaves(sent, ours))
        for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2, 3])):
            self.generator.change(self.types[index], sent, as_json=not as_protobuf)
        return [
            (method, f"{path}?dryRun=All", body, as_protobuf)
            for body in (sent, with_leaves(sent, choices))
        ]

    def run(self, seed):
        """Returns the disagreement, or None."""
        requests = self.requests(seed)
        (real, said), (ours, we_said) = (
            outcome(self.model, client, *request)
            for client, request in zip(self.clients, requests, strict=True)
        )
        self.statuses.append(real["status"])
        if real == ours:
            return None
        method, _, sent, as_protobuf = requests[0]
        head = f"{method} as {'protobuf' if as_protobuf else 'JSON'}: {json.dumps(sent)}"
        text = f"{head}\nreal: {said!r}\nours: {we_said!r}\n{difference(real, ours)}"
        return Disagreement(seed, sent["kind"], text)


def differing_leaves(real, ours, key=None):
    """Yields each key with the real server's value, and Raceway's value in the same place."""
    if isinstance(real, dict) and isinstance(ours, dict):
        for name in real.keys() & ours.keys():
            yield from differing_leaves(real[name], ours[name], name)
    elif isinstance(real, list) and isinstance(ours, list):
        for pair in zip(real, ours, strict=False):
            yield from differing_leaves(*pair, key)
    elif real != ours and isinstance(real, str | int):
        yield (key, real), ours


def with_leaves(value, leaves, key=None):
    if isinstance(value, dict):
        return {name: with_leaves(member, leaves, name) for name, member in value.items()}
    if isinstance(value, list):
        return [with_leaves(item, leaves, key) for item in value]
    return leaves.get((key, value), value)
