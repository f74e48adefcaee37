"""Asks both servers about the CEL expressions in expressions.yaml, as rules of a CRD."""

import re
from pathlib import Path

import yaml
from real.differential.definitions import causes_of, try_definition, try_value

CORPUS = yaml.load((Path(__file__).parent / "expressions.yaml").read_text(), yaml.CSafeLoader)
# Raceway lists at most 100 causes.
BATCH = 80
RULE_INDEX = re.compile(r"x-kubernetes-validations\[(\d+)\]\.rule$")
TYPE_OF_OBJECT = re.compile(r"selfType\d+[\w.@]*")


def expressions(section):
    return [line for line in CORPUS[section].splitlines() if line and not line.startswith("#")]


def batches(items):
    return [items[start : start + BATCH] for start in range(0, len(items), BATCH)]


def with_rules(rules):
    entries = [{"rule": rule, "message": f"rule {index}"} for index, rule in enumerate(rules)]
    return CORPUS["schema"] | {"x-kubernetes-validations": entries}


def evaluate(client, group, rules):
    """For each rule: "true", "false", or the error."""
    results = ["true"] * len(rules)
    for cause in try_value(client, group, with_rules(rules), CORPUS["value"]):
        error, index = re.fullmatch(r'(?s)[^"]*"object": (.*)rule (\d+)', cause["message"]).groups()
        results[int(index)] = error or "false"
    return dict(zip(rules, results, strict=True))


def outcome(result):
    return result if result in ("true", "false") else "errors"


def objections(client, spec_schema, rules):
    """For each rule, what the server has against it in a CRD, or ""."""
    results = [""] * len(rules)
    for cause in causes_of(try_definition(client, spec_schema=spec_schema)):
        index = RULE_INDEX.search(cause["field"])
        if index and "contributed to" not in cause["message"]:
            results[int(index[1])] += TYPE_OF_OBJECT.sub("object", cause["message"])
    return dict(zip(rules, results, strict=True))


def compile_rules(client, rules):
    return objections(client, with_rules(rules), rules)


def estimate(client, rules, copies):
    """In a list of so many copies, a rule is over its budget, and the error says by how much."""
    schema = {"type": "array", "maxItems": copies, "items": with_rules(rules)}
    return objections(client, schema, rules)
