"""The JSON Schema and the parser agree, as judged by python3-jsonschema.

The parser names what would have been valid when it refuses something. So each place in the schema
is given a wrong value, and what the parser then says is held against what the schema says.
"""

import copy
import json
import re

import jsonschema
import pytest
import yaml
from support.docs import blocks
from support.raceway import ROOT, raceway, upstream_options

SCHEMA = json.loads(raceway("schema").stdout)
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
NONSENSE = "zzz"
PROBES = [NONSENSE, [NONSENSE], {NONSENSE: 1}, 7]
# The schema takes these without offering them.
BOOLEANS = {"true", "false", "yes", "no", "on", "off"}


def alternatives(schema):
    """The plain schemas that a value may fit, with references followed."""
    if "$ref" in schema:
        return alternatives(SCHEMA["definitions"][schema["$ref"].split("/")[-1]])
    parts = schema.get("anyOf") or schema.get("allOf")
    return [each for part in parts for each in alternatives(part)] if parts else [schema]


def mappings(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from mappings(member)


def fits(schema, value):
    return VALIDATOR.evolve(schema=schema).is_valid(value)


def offered(schema):
    return {str(word) for each in alternatives(schema) for word in each.get("enum", [])}


def choices(refusal):
    listed = re.search(r"\(valid: (.*)\)$", refusal) or re.search(r'mean "(.*)"\?', refusal)
    return set(listed[1].split(", "))


class Comparison:
    """A `place` is a function from a value to a whole scenario that holds it somewhere."""

    def __init__(self, server):
        self.server = server
        self.visited = set()
        self.differences = set()

    def refusal(self, scenario):
        status, text = self.server.request("PUT", "/_raceway/scenario", json.dumps(scenario))
        return json.loads(text)["error"] if status >= 400 else ""

    def require(self, held, path, difference):
        if not held:
            self.differences.add(f"{path}: {difference}")

    def is_new(self, *parts):
        count = len(self.visited)
        self.visited.add(json.dumps(parts))
        return len(self.visited) > count

    def compare(self, path, schema, places):
        refusals = [(probe, self.refusal(place(probe))) for place in places for probe in PROBES]
        for probe, refusal in refusals:
            self.require(refusal or fits(schema, probe), path, f"the parser takes {probe}")
            # A scenario names its bundles itself, so no schema can know them.
            if f'"{NONSENSE}"' in refusal and not refusal.startswith("unknown bundle"):
                self.require(not fits(schema, probe), path, f"the parser says {refusal}")
            self.compare_values(path, schema, refusal if probe == NONSENSE else "")
        for word in offered(schema) if len(offered(schema)) < 20 else []:
            taken = any(not self.refusal(place(word)) for place in places)
            self.require(taken, path, f"the parser does not take {word}")

        refusals = [refusal for _, refusal in refusals]
        shapes = [each for each in alternatives(schema) if "properties" in each]
        for shape in shapes:
            refusals += self.compare_mapping(path, shape, places)
        about_keys = [each for each in refusals if each.startswith(f'unknown key "{NONSENSE}"')]
        known = {key for refusal in about_keys for key in choices(refusal)}
        keys = {key for shape in shapes for key in shape["properties"]}
        self.require(known <= keys, path, f"the parser also takes the keys {sorted(known - keys)}")
        self.compare_members(path, schema, places)

    def compare_members(self, path, schema, places):
        """The items of a list, and the values of a mapping whose keys are the user's choice."""
        if members := schema.get("additionalProperties"):
            key = next(iter(schema["examples"][0]))
            inner = [lambda value, p=p: p({key: value}) for p in places]
            self.compare(f"{path}.{key}", members, inner)
        lists = [each for each in alternatives(schema) if "items" in each]
        items = {"anyOf": [each["items"] for each in lists]}
        if lists and self.is_new(path.split(".")[-1] + "[]", items):
            self.compare(f"{path}[]", items, [lambda value, p=p: p([value]) for p in places])

    def compare_values(self, path, schema, refusal):
        valid, invalid = [], []
        if refusal.startswith(("unknown value", "unknown level")):
            words = choices(refusal)
            valid = [yaml.safe_load(word) for word in words] + sorted(words & BOOLEANS)
            missing = sorted(words - BOOLEANS - offered(schema))
            self.require(not missing, path, f"the parser also takes the words {missing}")
        elif word := re.search(r'or "(\w+)", not', refusal):
            self.require(word[1] in offered(schema), path, f"the parser also takes {word[1]}")
        elif bounds := re.search(r"whole number from (-?\d+) to (\d+)", refusal):
            valid = [int(bounds[1]), int(bounds[2])]
            invalid = [valid[0] - 1, valid[1] + 1]
        elif "must be true or false" in refusal:
            valid = [True, False, *sorted(BOOLEANS)]
        elif "must be a duration" in refusal:
            valid, invalid = ["500ms", "500 ms", "1.5s", "1m30s", 0], [500, "1m30"]
        for value in valid:
            self.require(fits(schema, value), path, f"the parser takes {value!r}")
        for value in invalid:
            self.require(not fits(schema, value), path, f"the parser refuses {value!r}")

    def compare_mapping(self, path, shape, places):
        """Returns what the parser says of an unknown key in the mapping."""
        examples = shape.get("examples", [{}])
        working = [place for place in places if not self.refusal(place(examples[0]))]
        self.require(working, path, f"the parser refuses the example {examples[0]}")
        if not working:
            return []
        place, strange = working[0], {**examples[0], NONSENSE: 1}
        refusal = self.refusal(place(strange))
        known = choices(refusal) if refusal.startswith("unknown key") else set()
        self.require(not fits(shape, strange), path, "the schema takes any key")
        bare = {key: examples[0][key] for key in shape.get("required", [])}
        for key, schema in shape["properties"].items():
            self.require(key in known, path, f"the parser has no key {key}")
            self.require(schema.get("description"), f"{path}.{key}", "it has no description")
            if self.is_new(key, schema):
                siblings = examples + [bare] * (bare not in examples)
                inner = [lambda value, k=key, s=s: place({**s, k: value}) for s in siblings]
                self.compare(f"{path}.{key}".lstrip("."), schema, inner)
        return [refusal]


def test_keys_words_and_bounds_are_the_parsers(serve):
    comparison = Comparison(serve())
    comparison.compare("", SCHEMA, [lambda scenario: scenario])
    differences = "\n".join(sorted(comparison.differences))
    assert not differences, f"server/scenario/keys.yaml differs from the parser:\n{differences}"
    keys = {key for each in mappings(SCHEMA) for key in each.get("properties", {})}
    assert keys - {json.loads(each)[0] for each in comparison.visited} == set()


def test_the_comparison_names_what_a_schema_lacks_or_invents(serve):
    rule = copy.deepcopy(SCHEMA["definitions"]["rule"])
    keys = {key: rule["properties"][key] for key in ("match", "per", "skip", "settle")}
    keys["per"]["enum"] = ["object", "region"]
    keys["skip"]["minimum"] = 1
    keys["colour"] = keys["settle"]["anyOf"][-1]["properties"].pop("message")
    comparison = Comparison(serve())
    comparison.compare("rule", {**rule, "properties": keys}, [lambda rule: {"faults": [rule]}])
    assert comparison.differences >= {
        "rule.per: the parser also takes the words ['rule']",
        "rule.per: the parser does not take region",
        "rule.skip: the parser takes 0",
        "rule.settle: the parser also takes the keys ['message']",
        "rule: the parser has no key colour",
    }


@pytest.mark.parametrize(
    ("definition", "key", "one_of_them"),
    [
        ("operation", "match", "k8s.rolebindings.create"),
        ("error", "error", "TargetGroupNotFound"),
        ("kind", "leftover", "elbv2.targetgroups"),
        ("finding", "finding", "osb.duty.operation"),
    ],
)
def test_the_names_on_offer_are_the_parsers(serve, definition, key, one_of_them):
    names = offered(SCHEMA["definitions"][definition])
    assert one_of_them in names
    comparison = Comparison(serve())

    def scenario(value):
        calls = {"match": sorted(offered(SCHEMA["definitions"]["operation"]))}
        return {"expect": [{**(calls if key == "error" else {}), key: value}]}

    assert comparison.refusal(scenario(sorted(names))) == ""
    VALIDATOR.validate(scenario(sorted(names)))
    assert not VALIDATOR.is_valid(scenario(NONSENSE))


def test_the_schema_is_valid_and_describes_each_word():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for each in mappings(SCHEMA):
        if "enum" in each and not each.get("description", "").endswith(" API."):
            assert len(each["enum"]) == len(each.get("enumDescriptions", [])), each


def test_every_scenario_of_the_project_is_valid():
    files = [*(ROOT / "scenarios").rglob("*.yaml"), *(ROOT / "tests").rglob("scenario.yaml")]
    texts = {str(path.relative_to(ROOT)): path.read_text() for path in files}
    texts |= blocks("yaml")
    with_upstream = json.loads(raceway("schema", "--upstream", "aws=moto").stdout)
    validators = {False: VALIDATOR, True: jsonschema.Draft7Validator(with_upstream)}
    errors = {
        where: f"{error.json_path}: {error.message[:200]}"
        for where, text in texts.items()
        for validator in [validators[bool(upstream_options(text))]]
        if (error := jsonschema.exceptions.best_match(validator.iter_errors(yaml.safe_load(text))))
    }
    assert len(texts) > len(files) > 0
    assert errors == {}
