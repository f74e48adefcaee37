"""Evens out what two correct servers may choose differently, and shows what is left."""

import difflib
import json
import re

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
TIME_IN_MESSAGE = re.compile(r'(?<="time":")' + TIME.pattern)
VERSION_IN_MESSAGE = re.compile(r"(?<=ResourceVersion in )(\w+ \()(\d+)")
TIME_KEYS = {
    "creationTimestamp",
    "deletionTimestamp",
    "expirationTimestamp",
    "lastTransitionTime",
    "lastUpdateTime",
    "time",
}


def places(value, path):
    """Each container and key that a dotted path leads to."""
    first, *rest = re.split(r"(?<!\\)\.", path, maxsplit=1)
    keys = range(len(value)) if isinstance(value, list) else value
    if not isinstance(value, list | dict):
        return
    for key in list(keys):
        if first == "*" or str(key) == first.replace("\\.", "."):
            yield from places(value[key], rest[0]) if rest else [(value, key)]


def values_at(value, path):
    return [container[key] for container, key in places(value, path)]


def as_list(paths):
    return [paths] if isinstance(paths, str) else paths


def canonical(value):
    return json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False)


class Masker:
    """Masks the replies that one server gives in one case."""

    def __init__(self):
        self.numbers = {"uid": {}, "version": {}, "generated": {}}

    def number(self, kind, text):
        known = self.numbers[kind]
        return known.setdefault(text, f"<{kind} {len(known) + 1}>")

    def text(self, text):
        for name, placeholder in self.numbers["generated"].items():
            text = text.replace(name, name[:-5] + placeholder)
        text = VERSION_IN_MESSAGE.sub(lambda m: m[1] + self.number("version", m[2]), text)
        text = TIME_IN_MESSAGE.sub("<time>", text)
        return UUID.sub(lambda match: self.number("uid", match[0]), text)

    def member(self, owner, key):
        value = owner[key]
        if not isinstance(value, str):
            return self.value(value)
        if key in TIME_KEYS and TIME.fullmatch(value):
            return "<time>"
        if key == "resourceVersion" and value.isdigit():
            # A list's or a bookmark's version also moves with the real server's own writes.
            return self.number("version", value) if "name" in owner else "<version>"
        if key == "continue" and value:
            return "<continue>"
        return self.text(value)

    def value(self, value):
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if not isinstance(value, dict):
            return self.text(value) if isinstance(value, str) else value
        prefix, name = value.get("generateName"), value.get("name")
        if isinstance(prefix, str) and isinstance(name, str) and name[:-5] == prefix[:58] != "":
            self.number("generated", name)
        return {self.text(key): self.member(value, key) for key in sorted(value)}

    def reply(self, reply, step):
        reply = json.loads(json.dumps(reply))
        for path in as_list(step.get("mask", [])):
            for container, key in places(reply, path):
                container[key] = "<masked>"
        for path in as_list(step.get("sort", [])):
            for items in filter(None, values_at(reply, path)):
                items.sort(key=canonical)
        return self.value(reply)


def remove_deliberate(real, ours, differs):
    for path in as_list(differs["at"]):
        assert values_at(real, path) != values_at(ours, path), f"{path} no longer differs"
        for reply in (real, ours):
            for container, key in reversed(list(places(reply, path))):
                del container[key]


def difference(real, ours):
    """A diff of the two, which is empty if they agree."""
    sides = [canonical(reply).splitlines() for reply in (real, ours)]
    return "\n".join(difflib.unified_diff(*sides, "kube-apiserver", "raceway", n=6, lineterm=""))
