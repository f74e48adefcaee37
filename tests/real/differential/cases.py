"""Loads the written cases. README.md describes their format."""

import dataclasses
import hashlib
import re
from pathlib import Path

import yaml

METHODS = {"get", "post", "put", "patch", "delete", "head", "options", "watch"}
STEP_KEYS = METHODS | {
    *("body", "raw", "base64", "type", "headers", "as", "token"),
    *("status", "capture", "until", "during", "events", "timeout", "mask", "sort", "differs"),
}
VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")


@dataclasses.dataclass
class Case:
    id: str
    steps: list
    define: dict = dataclasses.field(default_factory=dict)
    controllers: bool = False

    @property
    def namespace(self):
        return "t" + hashlib.sha256(self.id.encode()).hexdigest()[:8]

    @property
    def user(self):
        """The case's own user, as an entry of `k8s.users`."""
        name = f"{self.namespace}-user"
        groups = [f"{self.namespace}-group"]
        return {"name": name, "uid": f"{name}-id", "groups": groups, "token": f"{name}-token"}

    def variables(self):
        ns = self.namespace
        variables = {
            "ns": ns,
            "user": self.user["name"],
            "group": self.user["groups"][0],
            "core": f"/api/v1/namespaces/{ns}",
            "rbac": f"/apis/rbac.authorization.k8s.io/v1/namespaces/{ns}",
            "apps": f"/apis/apps/v1/namespaces/{ns}",
        }
        for name, value in self.define.items():
            variables[name] = fill(value, variables)
        return variables


def fill(value, variables):
    """A copy of the value with the variables filled in."""
    if isinstance(value, dict):
        return {fill(key, variables): fill(member, variables) for key, member in value.items()}
    if isinstance(value, list):
        return [fill(item, variables) for item in value]
    if not isinstance(value, str):
        return value

    def lookup(match):
        return variables.get(match[1] or match[2], match[0])

    whole = VARIABLE.fullmatch(value)
    return lookup(whole) if whole else VARIABLE.sub(lambda match: str(lookup(match)), value)


def all_steps(steps):
    for step in steps:
        yield step
        yield from all_steps(step.get("during", []))


def load_file(path):
    document = yaml.load(path.read_text(), yaml.CSafeLoader)
    assert set(document) <= {"cases", "define", "controllers"}, f"{path.name}: unknown key"
    for entry in document.pop("cases"):
        case = Case(f"{path.stem}/{entry['name'].replace(' ', '-')}", entry["steps"], **document)
        assert set(entry) == {"name", "steps"} and case.steps, f"{case.id}: needs name and steps"
        for step in all_steps(case.steps):
            assert set(step) <= STEP_KEYS, f"{case.id}: unknown keys {set(step) - STEP_KEYS}"
            assert len(set(step) & METHODS) == 1, f"{case.id}: a step needs exactly one method"
        yield case


def load_cases():
    files = sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    cases = [case for path in files for case in load_file(path)]
    assert len({case.namespace for case in cases}) == len(cases), "two cases share a name"
    return cases
