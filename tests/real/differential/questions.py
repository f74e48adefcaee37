"""Seeded random roles and bindings, and random questions about them for both servers."""

import collections
import random
import re

from real.differential.apiserver import RBAC
from real.differential.compare import difference

NAMESPACES = ["random-a", "random-b"]
ACCOUNTS = ["builder", "deployer"]
USERS = [
    "ann",
    "bea",
    "dev",
    *(f"system:serviceaccount:{n}:{a}" for n in NAMESPACES for a in ACCOUNTS),
]
GROUPS = ["dev", "ops", "ann", "system:authenticated", "system:serviceaccounts:random-a"]
VERBS = ["get", "list", "create", "update", "delete", "bind"]
TARGETS = [
    ("", "configmaps"),
    ("", "secrets"),
    ("apps", "deployments"),
    ("apps", "deployments/status"),
    ("apps", "deployments/scale"),
    ("apps", "statefulsets/scale"),
]
API_GROUPS = ["", "apps", "*"]
RESOURCES = [resource for _, resource in TARGETS] + ["*", "*/scale", "deployments/*"]
NAMES = ["one", "two", "*"]
PATHS = ["/logs", "/logs/", "/logs/a", "/logsa", "/other", "/", ""]
PATH_PATTERNS = ["/logs", "/logs/*", "/logs*", "/logs/**", "/*/a", "/other", "*"]
ROLE_NAMES = [f"random-{number}" for number in range(6)]
LABEL = "differential-random"
WRITERS = "random-writers"
ALLOWED_BY = re.compile(r'RBAC: allowed by (\w+) ("[^"]*")')


class Dice(random.Random):
    def some(self, choices, most):
        return self.sample(choices, self.randint(1, most))

    def rule(self, cluster_wide):
        rule = {"verbs": self.some([*VERBS, "*"], 3)}
        if cluster_wide and self.random() < 0.25:
            return rule | {"nonResourceURLs": self.some(PATH_PATTERNS, 2)}
        if self.random() < 0.3:
            rule["resourceNames"] = self.some(NAMES, 2)
        return rule | {"apiGroups": self.some(API_GROUPS, 2), "resources": self.some(RESOURCES, 3)}

    def subject(self, cluster_wide):
        kind = self.choice(["User", "Group", "ServiceAccount"])
        if kind != "ServiceAccount":
            return {"kind": kind, "name": self.choice(USERS if kind == "User" else GROUPS)}
        namespace = self.choice(NAMESPACES if cluster_wide else [*NAMESPACES, ""])
        return {"kind": kind, "name": self.choice(ACCOUNTS), "namespace": namespace}

    def write(self):
        """A request that creates, replaces or deletes a role or a binding."""
        namespace = self.choice([*NAMESPACES, ""])
        base = f"{RBAC}/namespaces/{namespace}/" if namespace else f"{RBAC}/cluster"
        name = self.choice(ROLE_NAMES)
        body = {"metadata": {"name": name, "labels": {LABEL: ""}}}
        if self.random() < 0.5:
            path = f"{base}roles/{name}"
            body["rules"] = [self.rule(not namespace) for _ in range(self.randint(0, 4))]
        else:
            path = f"{base}rolebindings/{name}"
            # Mostly the same role each time, so that an update may change the subjects.
            kind = "Role" if namespace and name in ROLE_NAMES[:3] else "ClusterRole"
            role = name if self.random() < 0.7 else self.choice(ROLE_NAMES)
            body["roleRef"] = {"kind": kind, "name": role}
            body["subjects"] = [self.subject(not namespace) for _ in range(self.randint(0, 4))]
        return ("DELETE", path, None) if self.random() < 0.1 else ("PUT", path, body)

    def review(self, user, groups):
        spec = {"user": user, "groups": groups}
        if self.random() < 0.15:
            spec["nonResourceAttributes"] = {"verb": self.choice(VERBS), "path": self.choice(PATHS)}
        else:
            group, target = self.choice([*TARGETS, ("*", "*"), ("apps", "secrets")])
            resource, _, subresource = target.partition("/")
            spec["resourceAttributes"] = {
                "namespace": self.choice([*NAMESPACES, *NAMESPACES, "", "elsewhere"]),
                "verb": self.choice([*VERBS, "*"]),
                "group": group,
                "resource": resource,
                "subresource": subresource,
                "name": self.choice([*NAMES, ""]),
            }
        return "POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {"spec": spec}

    def access(self):
        """A real request that changes nothing, since the object does not exist."""
        group, target = self.choice(TARGETS)
        resource, slash, subresource = target.partition("/")
        base = f"/apis/{group}/v1" if group else "/api/v1"
        path = f"{base}/namespaces/{self.choice(NAMESPACES)}/{resource}"
        name = self.choice(NAMES[:2])
        if subresource or self.random() < 0.6:
            method = "GET" if subresource else self.choice(["GET", "DELETE"])
            return method, f"{path}/{name}{slash}{subresource}", None
        return "GET", path + self.choice(["", f"?fieldSelector=metadata.name%3D{name}"]), None

    def escalation(self):
        body = {"metadata": {"name": "tried"}, "rules": [self.rule(False)]}
        if self.random() < 0.7:
            body["rules"] = [{key: words[:1] for key, words in body["rules"][0].items()}]
        return "POST", f"{RBAC}/namespaces/{self.choice(NAMESPACES)}/roles?dryRun=All", body

    def question(self):
        """The kind of question, and the arguments of Client.send."""
        user, groups = self.choice(USERS), self.sample(GROUPS, self.randint(0, 3))
        kind = self.choices(["review", "access", "escalation"], [7, 2, 1])[0]
        if kind == "review":
            return kind, self.review(user, groups)
        if kind == "escalation":
            groups.append(WRITERS)
        request = self.access() if kind == "access" else self.escalation()
        return kind, (*request, {"Impersonate-User": user, "Impersonate-Group": groups})


def sort_missing_roles(text):
    """The real authorizer walks bindings in no fixed order."""
    head, bracket, tail = text.partition("RBAC: [")
    return head + bracket + ", ".join(sorted(tail[:-1].split(", ")))


def answer_of(kind, reply):
    body = reply["body"]
    if kind == "review":
        return body["status"] | {"reason": sort_missing_roles(body["status"].get("reason", ""))}
    if reply["status"] == 403:
        return body | {"allowed": False, "message": sort_missing_roles(body["message"])}
    return {"allowed": True, "status": reply["status"]}


def name_different_bindings(real, ours):
    """Where several bindings of one kind allow something, the real server names any of them."""
    first, second = (ALLOWED_BY.match(answer.get("reason", "")) for answer in (real, ours))
    return first and second and first[1] == second[1] and first[2] != second[2]


def prepare(client):
    for namespace in NAMESPACES:
        client.send("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    metadata = {"name": WRITERS, "labels": {LABEL: ""}}
    rule = {"apiGroups": ["rbac.authorization.k8s.io"], "resources": ["roles"], "verbs": ["create"]}
    binding = {
        "metadata": metadata,
        "roleRef": {"kind": "ClusterRole", "name": WRITERS},
        "subjects": [{"kind": "Group", "name": WRITERS}],
    }
    client.must("POST", f"{RBAC}/clusterroles", {"metadata": metadata, "rules": [rule]})
    client.must("POST", f"{RBAC}/clusterrolebindings", binding)


def clean_up(client):
    for base in [f"{RBAC}/cluster", *(f"{RBAC}/namespaces/{name}/" for name in NAMESPACES)]:
        for plural in ("roles", "rolebindings"):
            client.must("DELETE", f"{base}{plural}?labelSelector={LABEL}")
    client.catch_up()


def ask_at_random(seed, real, ours, rounds, questions):
    """Each round changes some roles and bindings, and then asks. Counts the answers by kind."""
    dice = Dice(seed)
    tally = collections.Counter()
    try:
        prepare(real)
        prepare(ours)
        for number in range(rounds):
            for _ in range(60 if number == 0 else 12):
                write = dice.write()
                assert real.send(*write)["status"] == ours.send(*write)["status"], write
            real.catch_up()
            for _ in range(questions):
                kind, request = dice.question()
                answers = [answer_of(kind, client.send(*request)) for client in (real, ours)]
                if not name_different_bindings(*answers):
                    assert answers[0] == answers[1], f"{request}\n{difference(*answers)}"
                tally[kind, answers[0]["allowed"]] += 1
    finally:
        clean_up(real)
        clean_up(ours)
    return tally
